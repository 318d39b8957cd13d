package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import mbvm.internal.Vm;

/** An array of {@code long} elements, each updated atomically. */
public class AtomicLongArray implements Serializable {
    private final long[] array;

    public AtomicLongArray(int length) {
        array = new long[checkLength(length)];
    }

    public AtomicLongArray(long[] values) {
        this(values.length);
        System.arraycopy(values, 0, array, 0, array.length);
    }

    /** Every element's offset must fit in an int. */
    private static int checkLength(int length) {
        if (length > (Integer.MAX_VALUE - Vm.ELEMENTS) / 8) {
            throw new OutOfMemoryError("Requested array size exceeds VM limit");
        }
        return length;
    }

    private int offset(int index) {
        if (index < 0 || index >= array.length) throw outside(index);
        return Vm.ELEMENTS + index * 8;
    }

    private RuntimeException outside(int index) {
        return new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + array.length);
    }

    public final int length() {
        return array.length;
    }

    public final long get(int index) {
        return Vm.getVolatileLong(array, offset(index));
    }

    public final void set(int index, long update) {
        getAndSet(index, update);
    }

    public final long getAndSet(int index, long update) {
        return Vm.getAndSet(array, offset(index), update);
    }

    public final boolean compareAndSet(int index, long expected, long update) {
        return Vm.compareAndSet(array, offset(index), expected, update);
    }

    public final void lazySet(int index, long update) {
        set(index, update);
    }

    public final long getAndAdd(int index, long delta) {
        return Vm.getAndAdd(array, offset(index), delta);
    }

    public long addAndGet(int index, long delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final long getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final long incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final long getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final long decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final long getAndUpdate(int index, LongUnaryOperator function) {
        while (true) {
            long seen = get(index);
            long update = function.applyAsLong(seen);
            if (compareAndSet(index, seen, update)) return seen;
        }
    }

    public final long updateAndGet(int index, LongUnaryOperator function) {
        while (true) {
            long seen = get(index);
            long update = function.applyAsLong(seen);
            if (compareAndSet(index, seen, update)) return update;
        }
    }

    public final long getAndAccumulate(int index, long operand, LongBinaryOperator function) {
        return getAndUpdate(index, seen -> function.applyAsLong(seen, operand));
    }

    public final long accumulateAndGet(int index, long operand, LongBinaryOperator function) {
        return updateAndGet(index, seen -> function.applyAsLong(seen, operand));
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
