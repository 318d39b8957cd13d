package mbvm.bench;

/**
 * The timed loop of {@code mbvm bench}, which writes a subclass for each benchmark. One instance
 * serves one thread. The class file also runs on HotSpot, so it uses nothing newer than Java 8.
 *
 * <p>The threads never pause between warm-up and timing, so biases and queues carry over. Nothing
 * here locks while they run, so a longer run differs from a short one only by the benchmark's locks.
 */
public abstract class Driver implements Runnable {
    private static final int STARTING = 0, WARMING = 1, TIMING = 2, OVER = 3;

    /** The limit of a whole {@link #batch}, which must be called often to be compiled from its start. */
    private static final int BATCH = 4096;

    private static volatile int phase = STARTING;
    private static volatile boolean hasTimed;
    private static Driver[] all;

    // The loop reads `limit`, so no field that the benchmark writes may share its cache line.
    long before0, before1, before2, before3, before4, before5, before6;
    /** The number of a batch's last operation. Lowering it stops the loop without a second exit. */
    private volatile long limit;
    long after0, after1, after2, after3, after4, after5, after6;

    private int thread;
    private volatile long done;
    private volatile boolean isFinished;
    private long timed, start, end;

    // Results end up here, so that no compiler may drop the work behind them.
    long numbers;
    Object[] objects;

    /** Calls the benchmark. Returns the bits of a number, and stores an object in {@code sink[0]}. */
    protected abstract long operation(int thread, Object[] sink) throws Throwable;

    protected abstract Driver another();

    /**
     * The arguments are the threads, the operations and then milliseconds of warm-up, and the
     * milliseconds to time. Prints a line for {@code mbvm bench} to read, and exits.
     */
    protected final void drive(String[] arguments) throws InterruptedException {
        all = new Driver[Integer.parseInt(arguments[0])];
        for (int i = 0; i < all.length; i++) {
            all[i] = another();
            all[i].thread = i;
            new Thread(all[i], "bench-" + i).start();
        }
        phase = WARMING;
        for (long wanted = Long.parseLong(arguments[1]); total() < wanted; endBatches()) Thread.sleep(2);
        Thread.sleep(nap() + Long.parseLong(arguments[2]));
        phase = TIMING;
        endBatches();
        Thread.sleep(Long.parseLong(arguments[3]));
        while (!hasTimed) Thread.sleep(1);
        phase = OVER;
        endBatches();
        for (Driver each : all) {
            while (!each.isFinished) Thread.sleep(1);
        }
        report();
        System.exit(0);
    }

    /** The window runs from the first thread that saw timing begin to the first that saw it end. */
    private static void report() {
        long timed = 0, least = Long.MAX_VALUE, start = Long.MAX_VALUE, end = Long.MAX_VALUE;
        for (Driver each : all) {
            timed += each.timed;
            least = Math.min(least, each.timed);
            start = Math.min(start, each.start);
            end = Math.min(end, each.end);
        }
        System.err.println("\nmbvm-bench " + (end - start) + " " + timed + " " + least + " " + total());
    }

    private static long total() {
        long total = 0;
        for (Driver each : all) total += each.done;
        return total;
    }

    private static void endBatches() {
        for (Driver each : all) each.limit = 0;
    }

    /** Threads wait for the start by sleeping, as waking them in turn is slow once the first ones run. */
    private static long nap() {
        return 1 + all.length / 16;
    }

    public final void run() {
        try {
            while (phase == STARTING) Thread.sleep(nap());
            repeat(WARMING);
            long untimed = done;
            start = System.nanoTime();
            if (phase == TIMING) {
                // However slow an operation is, at least one is timed.
                hasTimed = true;
                done += batch();
            }
            repeat(TIMING);
            end = System.nanoTime();
            timed = done - untimed;
            isFinished = true;
            // Ending and being joined would take locks, and not the same ones in every run.
            Thread.sleep(Long.MAX_VALUE);
        } catch (Throwable thrown) {
            System.err.println("\nException in thread \"bench-" + thread + "\" " + thrown);
            System.exit(1);
        }
    }

    private void repeat(int during) throws Throwable {
        // The limit is raised before the phase is read, so a change of phase is never missed.
        for (limit = BATCH; phase == during; limit = BATCH) {
            done += batch();
        }
    }

    private long batch() throws Throwable {
        // A new array is young and near no other thread's, so a store to it is cheap.
        Object[] sink = objects = new Object[1];
        int thread = this.thread;
        long count = 0, sum = 0;
        for (; count <= limit; count++) sum += operation(thread, sink);
        numbers = sum;
        return count;
    }
}
