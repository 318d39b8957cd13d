package java.lang;

import java.io.Serializable;

/** A class's name and place in the hierarchy. The VM makes these without running a constructor. */
public final class Class<T> implements Serializable {
    /** The VM's class; 0 for a primitive type, which the VM knows nothing of. */
    private long handle;

    private String name;

    /** An enum's constants, which add themselves as they are constructed. */
    private Enum<?>[] enumConstants;

    Class(String primitiveName) {
        name = primitiveName;
    }

    public String getName() {
        String known = name;
        return known != null ? known : (name = name0().intern());
    }

    public String getSimpleName() {
        if (isArray()) return getComponentType().getSimpleName().concat("[]");
        String full = getName();
        int start = full.lastIndexOf('.') + 1;
        int nested = full.lastIndexOf('$');
        if (nested > start && nested < full.length() - 1 && !full.contains("$$Lambda")) {
            start = nested + 1;
            while (start < full.length() && Character.isDigit(full.charAt(start))) start++;
        }
        return full.substring(start);
    }

    public String getTypeName() {
        return isArray() ? getComponentType().getTypeName().concat("[]") : getName();
    }

    public String getPackageName() {
        if (isArray()) return getComponentType().getPackageName();
        return isPrimitive() ? "java.lang" : getName().substring(0, Math.max(getName().lastIndexOf('.'), 0));
    }

    public boolean isPrimitive() {
        return handle == 0;
    }

    public boolean isArray() {
        return getName().charAt(0) == '[';
    }

    public boolean isInterface() {
        return !isPrimitive() && isInterface0();
    }

    public boolean isEnum() {
        return getSuperclass() == Enum.class;
    }

    public boolean isRecord() {
        return getSuperclass() == Record.class;
    }

    public Class<? super T> getSuperclass() {
        return isPrimitive() || isInterface0() ? null : superclass0();
    }

    public Class<?> getComponentType() {
        if (!isArray()) return null;
        return switch (getName().charAt(1)) {
            case 'Z' -> boolean.class;
            case 'B' -> byte.class;
            case 'C' -> char.class;
            case 'S' -> short.class;
            case 'I' -> int.class;
            case 'J' -> long.class;
            case 'F' -> float.class;
            case 'D' -> double.class;
            default -> component0();
        };
    }

    public boolean isAssignableFrom(Class<?> other) {
        return other.isPrimitive() || isPrimitive() ? other == this : other.isSubtypeOf0(this);
    }

    public boolean isInstance(Object object) {
        return object != null && isAssignableFrom(object.getClass());
    }

    public T cast(Object object) {
        if (object == null || isInstance(object)) return (T) object;
        throw new ClassCastException("Cannot cast " + object.getClass().getName() + " to " + getName());
    }

    public T[] getEnumConstants() {
        if (!isEnum()) return null;
        Enum<?>[] constants = enumConstants();
        Object[] copy = newArray0(constants.length);
        System.arraycopy(constants, 0, copy, 0, copy.length);
        return (T[]) copy;
    }

    Enum<?>[] enumConstants() {
        if (!isEnum()) throw new IllegalArgumentException(getName() + " is not an enum class");
        initialize0();
        return enumConstants == null ? new Enum<?>[0] : enumConstants;
    }

    void addEnumConstant(Enum<?> constant) {
        Enum<?>[] known = enumConstants == null ? new Enum<?>[0] : enumConstants;
        Enum<?>[] all = new Enum<?>[known.length + 1];
        System.arraycopy(known, 0, all, 0, known.length);
        all[known.length] = constant;
        enumConstants = all;
    }

    public boolean desiredAssertionStatus() {
        return !isPrimitive() && assertionsEnabled0();
    }

    public String toString() {
        return isPrimitive() ? getName() : (isInterface() ? "interface " : "class ").concat(getName());
    }

    /** As in {@code a.Outer$Inner}, {@code [I} and {@code [Ljava.lang.String;}. */
    private native String name0();

    private native boolean isInterface0();

    private native Class<? super T> superclass0();

    /** Called only on an array of references. */
    private native Class<?> component0();

    private native boolean isSubtypeOf0(Class<?> other);

    private native boolean assertionsEnabled0();

    private native void initialize0();

    /** An array whose elements are of this class. */
    private native Object[] newArray0(int length);
}
