package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import mbvm.internal.Vm;

/** An array of {@code int} elements, each updated atomically. */
public class AtomicIntegerArray implements Serializable {
    private final int[] array;

    public AtomicIntegerArray(int length) {
        array = new int[checkLength(length)];
    }

    public AtomicIntegerArray(int[] values) {
        this(values.length);
        System.arraycopy(values, 0, array, 0, array.length);
    }

    /** Every element's offset must fit in an int. */
    private static int checkLength(int length) {
        if (length > (Integer.MAX_VALUE - Vm.ELEMENTS) / 4) {
            throw new OutOfMemoryError("Requested array size exceeds VM limit");
        }
        return length;
    }

    private int offset(int index) {
        if (index < 0 || index >= array.length) throw outside(index);
        return Vm.ELEMENTS + index * 4;
    }

    private RuntimeException outside(int index) {
        return new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + array.length);
    }

    public final int length() {
        return array.length;
    }

    public final int get(int index) {
        return Vm.getVolatileInt(array, offset(index));
    }

    public final void set(int index, int update) {
        getAndSet(index, update);
    }

    public final int getAndSet(int index, int update) {
        return Vm.getAndSet(array, offset(index), update);
    }

    public final boolean compareAndSet(int index, int expected, int update) {
        return Vm.compareAndSet(array, offset(index), expected, update);
    }

    public final void lazySet(int index, int update) {
        set(index, update);
    }

    public final int getAndAdd(int index, int delta) {
        return Vm.getAndAdd(array, offset(index), delta);
    }

    public final int addAndGet(int index, int delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final int getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final int incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final int getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final int decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final int getAndUpdate(int index, IntUnaryOperator function) {
        while (true) {
            int seen = get(index);
            int update = function.applyAsInt(seen);
            if (compareAndSet(index, seen, update)) return seen;
        }
    }

    public final int updateAndGet(int index, IntUnaryOperator function) {
        while (true) {
            int seen = get(index);
            int update = function.applyAsInt(seen);
            if (compareAndSet(index, seen, update)) return update;
        }
    }

    public final int getAndAccumulate(int index, int operand, IntBinaryOperator function) {
        return getAndUpdate(index, seen -> function.applyAsInt(seen, operand));
    }

    public final int accumulateAndGet(int index, int operand, IntBinaryOperator function) {
        return updateAndGet(index, seen -> function.applyAsInt(seen, operand));
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
