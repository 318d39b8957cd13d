package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import mbvm.internal.Vm;

/** An array of reference elements, each updated atomically. */
public class AtomicReferenceArray<V> implements Serializable {
    private final Object[] array;

    public AtomicReferenceArray(int length) {
        array = new Object[checkLength(length)];
    }

    public AtomicReferenceArray(V[] values) {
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

    public final V get(int index) {
        return (V) Vm.getVolatileObject(array, offset(index));
    }

    public final void set(int index, V update) {
        getAndSet(index, update);
    }

    public final V getAndSet(int index, V update) {
        return (V) Vm.getAndSet(array, offset(index), update);
    }

    public final boolean compareAndSet(int index, V expected, V update) {
        return Vm.compareAndSet(array, offset(index), expected, update);
    }

    public final void lazySet(int index, V update) {
        set(index, update);
    }

    public final V getAndUpdate(int index, UnaryOperator<V> function) {
        while (true) {
            V seen = get(index);
            V update = function.apply(seen);
            if (compareAndSet(index, seen, update)) return seen;
        }
    }

    public final V updateAndGet(int index, UnaryOperator<V> function) {
        while (true) {
            V seen = get(index);
            V update = function.apply(seen);
            if (compareAndSet(index, seen, update)) return update;
        }
    }

    public final V getAndAccumulate(int index, V operand, BinaryOperator<V> function) {
        return getAndUpdate(index, seen -> function.apply(seen, operand));
    }

    public final V accumulateAndGet(int index, V operand, BinaryOperator<V> function) {
        return updateAndGet(index, seen -> function.apply(seen, operand));
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
