package java.util.concurrent.atomic;

/** A sum that many threads can add to without fighting over one cache line. */
public class LongAdder extends StripedLong {
    public LongAdder() {
        super(0);
    }

    final long combine(long a, long b) {
        return a + b;
    }

    public void add(long amount) {
        include(amount);
    }

    public void increment() {
        add(1);
    }

    public void decrement() {
        add(-1);
    }

    public long sum() {
        return total(false);
    }

    public long sumThenReset() {
        return total(true);
    }
}
