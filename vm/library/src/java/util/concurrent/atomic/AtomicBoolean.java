package java.util.concurrent.atomic;

import java.io.Serializable;
import mbvm.internal.Vm;

/** One {@code boolean}, updated atomically. */
public class AtomicBoolean implements Serializable {
    private static final int VALUE = Vm.fieldOffset(AtomicBoolean.class, "value");

    private volatile int value;

    public AtomicBoolean() {}

    public AtomicBoolean(boolean initial) {
        set(initial);
    }

    public final boolean get() {
        return value != 0;
    }

    public final void set(boolean update) {
        value = update ? 1 : 0;
    }

    public final void lazySet(boolean update) {
        set(update);
    }

    public final boolean getAndSet(boolean update) {
        return Vm.getAndSet(this, VALUE, update ? 1 : 0) != 0;
    }

    public final boolean compareAndSet(boolean expected, boolean update) {
        return Vm.compareAndSet(this, VALUE, expected ? 1 : 0, update ? 1 : 0);
    }

    public boolean weakCompareAndSet(boolean expected, boolean update) {
        return compareAndSet(expected, update);
    }

    public String toString() {
        return String.valueOf(get());
    }
}
