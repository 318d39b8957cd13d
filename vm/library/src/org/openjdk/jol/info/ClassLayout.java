package org.openjdk.jol.info;

import org.openjdk.jol.vm.VM;

/** Where an object's header and fields lie, under the names that JOL gives to these calls. */
public class ClassLayout {
    private final Class<?> type;

    /** Null for the layout of a class alone. */
    private final Object instance;

    private ClassLayout(Class<?> type, Object instance) {
        this.type = type;
        this.instance = instance;
    }

    public static ClassLayout parseClass(Class<?> type) {
        if (type.isPrimitive()) throw new IllegalArgumentException(type + " has no instances");
        return new ClassLayout(type, null);
    }

    public static ClassLayout parseInstance(Object instance) {
        return new ClassLayout(instance.getClass(), instance);
    }

    /** In bytes. An array class counts as an empty array. */
    public long instanceSize() {
        return size0(type, instance);
    }

    public int headerSize() {
        return type.isArray() ? VM.current().arrayHeaderSize() : VM.current().objectHeaderSize();
    }

    /** The table, with the header and the values as they are at this call. */
    public String toPrintable() {
        return table0(type, instance);
    }

    /** The table, with the header and the values of another instance. */
    public String toPrintable(Object other) {
        if (other != null && !type.isInstance(other)) {
            throw new IllegalArgumentException(other.getClass().getName() + " is not a " + type.getName());
        }
        return table0(type, other);
    }

    public String toString() {
        return toPrintable();
    }

    private static native long size0(Class<?> type, Object instance);

    private static native String table0(Class<?> type, Object instance);
}
