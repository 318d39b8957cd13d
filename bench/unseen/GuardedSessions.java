/** Lock objects in fields: one thread serves requests on sessions that guard state and statistics separately. */
public class GuardedSessions {
    static final class Session {
        private final Object stateLock = new Object(), statisticsLock = new Object();
        private int lastSeen;
        private boolean open = true;
        private long bytes;

        boolean isOpen() {
            synchronized (stateLock) {
                return open;
            }
        }

        void touch(int now) {
            synchronized (stateLock) {
                lastSeen = now;
            }
        }

        void count(int sent) {
            synchronized (statisticsLock) {
                bytes += sent;
            }
        }

        long close() {
            synchronized (stateLock) {
                open = false;
                synchronized (statisticsLock) {
                    return bytes;
                }
            }
        }
    }

    static Session[] sessions = new Session[512];

    public static void main(String[] args) throws Exception {
        Harness.batches(ops -> {
            long sent = 0, billed = 0;
            for (int i = 0; i < ops; i++) {
                int slot = Harness.mix(i) & 511;
                Session session = sessions[slot];
                if (session == null || !session.isOpen()) sessions[slot] = session = new Session();
                session.touch(i);
                session.count(i & 1023);
                sent += i & 1023;
                if (i % 50 == 0) billed += session.close();
            }
            for (Session session : sessions) {
                if (session != null && session.isOpen()) billed += session.close();
            }
            Harness.check(billed == sent, "every byte is billed once");
        });
    }
}
