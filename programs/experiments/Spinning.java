/**
 * Each thread holds a shared lock for some steps of work, and then works for as many outside it. So a processor
 * that spins could have been doing another thread's outside work.
 */
public class Spinning {
    static final Object LOCK = new Object();
    static long shared = 1;

    /** Well under the cost of parking and waking a thread. */
    static long benchShortHolds() {
        return holdFor(200);
    }

    /** Well over it. */
    static long benchLongHolds() {
        return holdFor(100_000);
    }

    static long holdFor(int steps) {
        long seen;
        synchronized (LOCK) {
            seen = shared = work(shared, steps);
        }
        return work(seen, steps);
    }

    /** Each step needs the last, and takes a nanosecond or two. */
    static long work(long value, int steps) {
        for (int i = 0; i < steps; i++) value = value * 6364136223846793005L + (value >>> 32);
        return value;
    }
}
