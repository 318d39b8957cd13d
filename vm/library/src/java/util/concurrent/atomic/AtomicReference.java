package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import mbvm.internal.Vm;

/** One reference, updated atomically. */
public class AtomicReference<V> implements Serializable {
    private static final int VALUE = Vm.fieldOffset(AtomicReference.class, "value");

    private volatile V value;

    public AtomicReference() {}

    public AtomicReference(V initial) {
        value = initial;
    }

    public final V get() {
        return value;
    }

    public final void set(V update) {
        value = update;
    }

    public final V getAndSet(V update) {
        return (V) Vm.getAndSet(this, VALUE, update);
    }

    public final boolean compareAndSet(V expected, V update) {
        return Vm.compareAndSet(this, VALUE, expected, update);
    }

    public final void lazySet(V update) {
        set(update);
    }

    public final V getPlain() {
        return value;
    }

    public final V getOpaque() {
        return value;
    }

    public final V getAcquire() {
        return value;
    }

    public final void setPlain(V update) {
        value = update;
    }

    public final void setOpaque(V update) {
        value = update;
    }

    public final void setRelease(V update) {
        value = update;
    }

    public final boolean weakCompareAndSet(V expected, V update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetPlain(V expected, V update) {
        return compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSetVolatile(V expected, V update) {
        return compareAndSet(expected, update);
    }

    public final V compareAndExchange(V expected, V update) {
        while (true) {
            V seen = value;
            if (seen != expected || compareAndSet(seen, update)) return seen;
        }
    }

    public final V getAndUpdate(UnaryOperator<V> function) {
        while (true) {
            V seen = get();
            V update = function.apply(seen);
            if (compareAndSet(seen, update)) return seen;
        }
    }

    public final V updateAndGet(UnaryOperator<V> function) {
        while (true) {
            V seen = get();
            V update = function.apply(seen);
            if (compareAndSet(seen, update)) return update;
        }
    }

    public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
        return getAndUpdate(seen -> function.apply(seen, operand));
    }

    public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
        return updateAndGet(seen -> function.apply(seen, operand));
    }

    public String toString() {
        return String.valueOf(value);
    }
}
