package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import mbvm.internal.Vm;

/** One {@code long}, updated atomically. */
public class AtomicLong extends Number {
    private static final int VALUE = Vm.fieldOffset(AtomicLong.class, "value");

    private volatile long value;

    public AtomicLong() {}

    public AtomicLong(long initial) {
        value = initial;
    }

    public final long get() {
        return value;
    }

    public final void set(long update) {
        value = update;
    }

    public final long getAndSet(long update) {
        return Vm.getAndSet(this, VALUE, update);
    }

    public final boolean compareAndSet(long expected, long update) {
        return Vm.compareAndSet(this, VALUE, expected, update);
    }

    public final void lazySet(long update) {
        set(update);
    }

    public final long getPlain() {
        return value;
    }

    public final long getOpaque() {
        return value;
    }

    public final long getAcquire() {
        return value;
    }

    public final void setPlain(long update) {
        value = update;
    }

    public final void setOpaque(long update) {
        value = update;
    }

    public final void setRelease(long update) {
        value = update;
    }

    public final boolean weakCompareAndSet(long expected, long update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetPlain(long expected, long update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetVolatile(long expected, long update) {
        return compareAndSet(expected, update);
    }

    public final long compareAndExchange(long expected, long update) {
        while (true) {
            long seen = value;
            if (seen != expected || compareAndSet(seen, update)) return seen;
        }
    }

    public final long getAndAdd(long delta) {
        return Vm.getAndAdd(this, VALUE, delta);
    }

    public final long addAndGet(long delta) {
        return getAndAdd(delta) + delta;
    }

    public final long getAndIncrement() {
        return getAndAdd(1);
    }

    public final long incrementAndGet() {
        return addAndGet(1);
    }

    public final long getAndDecrement() {
        return getAndAdd(-1);
    }

    public final long decrementAndGet() {
        return addAndGet(-1);
    }

    public final long getAndUpdate(LongUnaryOperator function) {
        while (true) {
            long seen = get();
            long update = function.applyAsLong(seen);
            if (compareAndSet(seen, update)) return seen;
        }
    }

    public final long updateAndGet(LongUnaryOperator function) {
        while (true) {
            long seen = get();
            long update = function.applyAsLong(seen);
            if (compareAndSet(seen, update)) return update;
        }
    }

    public final long getAndAccumulate(long operand, LongBinaryOperator function) {
        return getAndUpdate(seen -> function.applyAsLong(seen, operand));
    }

    public final long accumulateAndGet(long operand, LongBinaryOperator function) {
        return updateAndGet(seen -> function.applyAsLong(seen, operand));
    }

    public int intValue() {
        return (int) value;
    }

    public long longValue() {
        return value;
    }

    public float floatValue() {
        return value;
    }

    public double doubleValue() {
        return value;
    }

    public String toString() {
        return String.valueOf(value);
    }
}
