import java.util.Vector;

/** Makes the main thread wait once for 30 ms, and then for 50 microseconds at a time until that is more. */
public class Ranking {
    static class Often {}

    static class Once {}

    static final Often OFTEN = new Often();
    static final Vector<String> VECTOR = new Vector<>();
    static volatile Runnable job;

    /** Holds the lock until the main thread has been blocked for this long. */
    static void keepWaiting(Thread main, Object lock, long nanos) {
        synchronized (lock) { // holder
            job = null;
            while (main.getState() != Thread.State.BLOCKED) Thread.yield();
            for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) Thread.onSpinWait();
        }
    }

    static void awaitHolder(Object lock, long nanos) {
        Thread main = Thread.currentThread();
        job = () -> keepWaiting(main, lock, nanos);
        while (job != null) Thread.yield();
    }

    /** Returns at least the time that it was blocked. */
    static long collide(Object lock, long nanos) {
        awaitHolder(lock, nanos);
        long start = System.nanoTime();
        synchronized (lock) { // waiter
            return System.nanoTime() - start;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread holder = new Thread(() -> {
            for (; ; Thread.yield()) {
                if (job != null) job.run();
            }
        }, "holder");
        holder.setDaemon(true);
        holder.start();

        long single = collide(new Once(), 30_000_000), waits = 0;
        awaitHolder(VECTOR, 0);
        VECTOR.add("x"); // library
        for (; waits * 50_000 <= single; waits++) {
            collide(OFTEN, 50_000);
            if (waits == 3) System.gc();
        }
        Object idle = new int[0];
        synchronized (idle) {
            idle.wait(200);
        }
        System.out.println(waits);
        System.exit(3);
    }
}
