package java.util.concurrent.atomic;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import mbvm.internal.Vm;

/** One {@code int}, updated atomically. */
public class AtomicInteger extends Number {
    private static final int VALUE = Vm.fieldOffset(AtomicInteger.class, "value");

    private volatile int value;

    public AtomicInteger() {}

    public AtomicInteger(int initial) {
        value = initial;
    }

    public final int get() {
        return value;
    }

    public final void set(int update) {
        value = update;
    }

    public final int getAndSet(int update) {
        return Vm.getAndSet(this, VALUE, update);
    }

    public final boolean compareAndSet(int expected, int update) {
        return Vm.compareAndSet(this, VALUE, expected, update);
    }

    public final void lazySet(int update) {
        set(update);
    }

    public final int getPlain() {
        return value;
    }

    public final int getOpaque() {
        return value;
    }

    public final int getAcquire() {
        return value;
    }

    public final void setPlain(int update) {
        value = update;
    }

    public final void setOpaque(int update) {
        value = update;
    }

    public final void setRelease(int update) {
        value = update;
    }

    public final boolean weakCompareAndSet(int expected, int update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetPlain(int expected, int update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetVolatile(int expected, int update) {
        return compareAndSet(expected, update);
    }

    public final int compareAndExchange(int expected, int update) {
        while (true) {
            int seen = value;
            if (seen != expected || compareAndSet(seen, update)) return seen;
        }
    }

    public final int getAndAdd(int delta) {
        return Vm.getAndAdd(this, VALUE, delta);
    }

    public final int addAndGet(int delta) {
        return getAndAdd(delta) + delta;
    }

    public final int getAndIncrement() {
        return getAndAdd(1);
    }

    public final int incrementAndGet() {
        return addAndGet(1);
    }

    public final int getAndDecrement() {
        return getAndAdd(-1);
    }

    public final int decrementAndGet() {
        return addAndGet(-1);
    }

    public final int getAndUpdate(IntUnaryOperator function) {
        while (true) {
            int seen = get();
            int update = function.applyAsInt(seen);
            if (compareAndSet(seen, update)) return seen;
        }
    }

    public final int updateAndGet(IntUnaryOperator function) {
        while (true) {
            int seen = get();
            int update = function.applyAsInt(seen);
            if (compareAndSet(seen, update)) return update;
        }
    }

    public final int getAndAccumulate(int operand, IntBinaryOperator function) {
        return getAndUpdate(seen -> function.applyAsInt(seen, operand));
    }

    public final int accumulateAndGet(int operand, IntBinaryOperator function) {
        return updateAndGet(seen -> function.applyAsInt(seen, operand));
    }

    public int intValue() {
        return value;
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
