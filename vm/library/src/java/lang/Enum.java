package java.lang;

import java.io.Serializable;

/** The superclass of enums. */
public abstract class Enum<E extends Enum<E>> implements Comparable<E>, Serializable {
    private final String name;
    private final int ordinal;

    /** Constants are constructed in order, by their class's initializer; listing them here replaces reflection. */
    protected Enum(String name, int ordinal) {
        this.name = name;
        this.ordinal = ordinal;
        Class<E> type = getDeclaringClass();
        Enum<?>[] constants = (Enum<?>[]) type.newArray0(ordinal + 1);
        if (type.enumConstants != null) System.arraycopy(type.enumConstants, 0, constants, 0, ordinal);
        constants[ordinal] = this;
        type.enumConstants = constants;
    }

    public static <T extends Enum<T>> T valueOf(Class<T> type, String name) {
        if (name == null) throw new NullPointerException("Name is null");
        for (T constant : type.getEnumConstants()) {
            if (constant.name().equals(name)) return constant;
        }
        throw new IllegalArgumentException("No enum constant " + type.getName().replace('$', '.') + "." + name);
    }

    public final String name() {
        return name;
    }

    public final int ordinal() {
        return ordinal;
    }

    public final Class<E> getDeclaringClass() {
        Class<?> parent = getClass().getSuperclass();
        return (Class<E>) (parent == Enum.class ? getClass() : parent);
    }

    public final int compareTo(E other) {
        if (getClass() != other.getClass() && getDeclaringClass() != other.getDeclaringClass()) {
            throw new ClassCastException();
        }
        return ordinal - other.ordinal();
    }

    public String toString() {
        return name;
    }
}
