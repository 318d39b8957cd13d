/** Threads that cannot start, while another thread keeps stopping the world. */
public class FailedStart {
    static volatile int collections;

    public static void main(String[] args) {
        Thread collector = new Thread(() -> {
            for (; ; collections++) System.gc();
        });
        collector.setDaemon(true);
        collector.start();
        boolean anyStarted = false;
        while (collections < 100) {
            try {
                new Thread(null, () -> {}, "huge", 1L << 50).start();
                anyStarted = true;
            } catch (OutOfMemoryError expected) {
            }
        }
        System.out.println("started: " + anyStarted);
    }
}
