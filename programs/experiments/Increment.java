/** One thread's synchronized increment, on a lock in each of the three states. */
public class Increment {
    static final int OPERATIONS = 1024;

    static class Counter {
        long value;

        synchronized void increment() {
            value++;
        }
    }

    static final Counter BIASED = new Counter(), THIN = new Counter(), INFLATED = new Counter();

    static {
        // The hash takes the bits that a bias needs.
        THIN.hashCode();
        Collision.on(INFLATED);
    }

    static void benchBiased() {
        for (int i = 0; i < OPERATIONS; i++) BIASED.increment();
    }

    static void benchThin() {
        for (int i = 0; i < OPERATIONS; i++) THIN.increment();
    }

    static void benchInflated() {
        for (int i = 0; i < OPERATIONS; i++) INFLATED.increment();
    }
}
