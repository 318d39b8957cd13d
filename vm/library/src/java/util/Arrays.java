package java.util;

import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import mbvm.internal.Vm;

/** Operations on arrays. */
public final class Arrays {
    private Arrays() {}

    // Object[]

    public static <T> T[] copyOf(T[] array, int length) {
        if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
        T[] copy = (T[]) Vm.newArrayLike(Objects.requireNonNull(array), length);
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static <T> T[] copyOfRange(T[] array, int from, int to) {
        T[] copy = (T[]) Vm.newArrayLike(Objects.requireNonNull(array), span(from, to));
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(Object[] array, int from, int to, Object value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(Object[] array, Object value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(Object[] a, Object[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (!Objects.equals(a[i], b[i])) return false;
        }
        return true;
    }

    public static int hashCode(Object[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (Object element : array) hash = 31 * hash + Objects.hashCode(element);
        return hash;
    }

    public static String toString(Object[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    public static <T> List<T> asList(T... array) {
        return new FixedList<>(Objects.requireNonNull(array));
    }

    public static <T> void setAll(T[] array, IntFunction<? extends T> generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.apply(i);
    }

    public static void sort(Object[] array) {
        sort(array, null);
    }

    public static void sort(Object[] array, int from, int to) {
        sort(array, from, to, null);
    }

    public static <T> void sort(T[] array, Comparator<? super T> order) {
        sort(array, 0, array.length, order);
    }

    public static <T> void sort(T[] array, int from, int to, Comparator<? super T> order) {
        checkRange(array.length, from, to);
        Sorts.sort(array, (T[]) new Object[(to - from) / 2], from, to, order);
    }

    public static int binarySearch(Object[] array, Object key) {
        return binarySearch(array, key, null);
    }

    public static <T> int binarySearch(T[] array, T key, Comparator<? super T> order) {
        return Sorts.search(array.length, i -> Sorts.compare(order, array[i], key));
    }

    public static String deepToString(Object[] array) {
        return array == null ? "null" : join(array.length, i -> array[i] == array ? "[...]" : deepText(array[i]));
    }

    private static Object deepText(Object element) {
        if (element instanceof Object[] array) return deepToString(array);
        if (element instanceof int[] array) return toString(array);
        if (element instanceof long[] array) return toString(array);
        if (element instanceof double[] array) return toString(array);
        if (element instanceof float[] array) return toString(array);
        if (element instanceof char[] array) return toString(array);
        if (element instanceof short[] array) return toString(array);
        if (element instanceof byte[] array) return toString(array);
        if (element instanceof boolean[] array) return toString(array);
        return element;
    }

    // int[]

    public static int[] copyOf(int[] array, int length) {
        int[] copy = new int[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static int[] copyOfRange(int[] array, int from, int to) {
        int[] copy = new int[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(int[] array, int from, int to, int value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(int[] array, int value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(int[] a, int[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(int[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (int element : array) hash = 31 * hash + Integer.hashCode(element);
        return hash;
    }

    public static String toString(int[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    public static void sort(int[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(int[] array, int from, int to) {
        checkRange(array.length, from, to);
        long[] keys = new long[to - from];
        for (int i = 0; i < keys.length; i++) keys[i] = array[from + i];
        sort(keys);
        for (int i = 0; i < keys.length; i++) array[from + i] = (int) keys[i];
    }

    public static int binarySearch(int[] array, int key) {
        return Sorts.search(array.length, i -> Integer.compare(array[i], key));
    }

    public static void setAll(int[] array, IntUnaryOperator generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsInt(i);
    }

    // long[]

    public static long[] copyOf(long[] array, int length) {
        long[] copy = new long[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static long[] copyOfRange(long[] array, int from, int to) {
        long[] copy = new long[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(long[] array, int from, int to, long value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(long[] array, long value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(long[] a, long[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(long[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (long element : array) hash = 31 * hash + Long.hashCode(element);
        return hash;
    }

    public static String toString(long[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    public static void sort(long[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(long[] array, int from, int to) {
        checkRange(array.length, from, to);
        Sorts.sort(array, from, to);
    }

    public static int binarySearch(long[] array, long key) {
        return Sorts.search(array.length, i -> Long.compare(array[i], key));
    }

    public static void setAll(long[] array, IntToLongFunction generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsLong(i);
    }

    // double[]

    public static double[] copyOf(double[] array, int length) {
        double[] copy = new double[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static double[] copyOfRange(double[] array, int from, int to) {
        double[] copy = new double[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(double[] array, int from, int to, double value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(double[] array, double value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(double[] a, double[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (Double.compare(a[i], b[i]) != 0) return false;
        }
        return true;
    }

    public static int hashCode(double[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (double element : array) hash = 31 * hash + Double.hashCode(element);
        return hash;
    }

    public static String toString(double[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    public static void sort(double[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(double[] array, int from, int to) {
        checkRange(array.length, from, to);
        long[] keys = new long[to - from];
        for (int i = 0; i < keys.length; i++) keys[i] = Sorts.flip(Double.doubleToLongBits(array[from + i]));
        sort(keys);
        for (int i = 0; i < keys.length; i++) array[from + i] = Double.longBitsToDouble(Sorts.flip(keys[i]));
    }

    public static int binarySearch(double[] array, double key) {
        return Sorts.search(array.length, i -> Double.compare(array[i], key));
    }

    public static void setAll(double[] array, IntToDoubleFunction generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsDouble(i);
    }

    // float[]

    public static float[] copyOf(float[] array, int length) {
        float[] copy = new float[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static void fill(float[] array, float value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(float[] a, float[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (Float.compare(a[i], b[i]) != 0) return false;
        }
        return true;
    }

    public static int hashCode(float[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (float element : array) hash = 31 * hash + Float.hashCode(element);
        return hash;
    }

    public static String toString(float[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    // char[]

    public static char[] copyOf(char[] array, int length) {
        char[] copy = new char[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static char[] copyOfRange(char[] array, int from, int to) {
        char[] copy = new char[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(char[] array, int from, int to, char value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(char[] array, char value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(char[] a, char[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(char[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (char element : array) hash = 31 * hash + Character.hashCode(element);
        return hash;
    }

    public static String toString(char[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    public static void sort(char[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(char[] array, int from, int to) {
        checkRange(array.length, from, to);
        long[] keys = new long[to - from];
        for (int i = 0; i < keys.length; i++) keys[i] = array[from + i];
        sort(keys);
        for (int i = 0; i < keys.length; i++) array[from + i] = (char) keys[i];
    }

    public static int binarySearch(char[] array, char key) {
        return Sorts.search(array.length, i -> Character.compare(array[i], key));
    }

    // short[]

    public static short[] copyOf(short[] array, int length) {
        short[] copy = new short[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static void fill(short[] array, short value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(short[] a, short[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(short[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (short element : array) hash = 31 * hash + Short.hashCode(element);
        return hash;
    }

    public static String toString(short[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    // byte[]

    public static byte[] copyOf(byte[] array, int length) {
        byte[] copy = new byte[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static byte[] copyOfRange(byte[] array, int from, int to) {
        byte[] copy = new byte[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(byte[] array, int from, int to, byte value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(byte[] array, byte value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(byte[] a, byte[] b) {
        return a == null || b == null ? a == b : Vm.equalBytes(a, b);
    }

    public static int hashCode(byte[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (byte element : array) hash = 31 * hash + Byte.hashCode(element);
        return hash;
    }

    public static String toString(byte[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    // boolean[]

    public static boolean[] copyOf(boolean[] array, int length) {
        boolean[] copy = new boolean[length];
        System.arraycopy(array, 0, copy, 0, Math.min(array.length, length));
        return copy;
    }

    public static boolean[] copyOfRange(boolean[] array, int from, int to) {
        boolean[] copy = new boolean[span(from, to)];
        System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
        return copy;
    }

    public static void fill(boolean[] array, int from, int to, boolean value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static void fill(boolean[] array, boolean value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static boolean equals(boolean[] a, boolean[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(boolean[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (boolean element : array) hash = 31 * hash + Boolean.hashCode(element);
        return hash;
    }

    public static String toString(boolean[] array) {
        return array == null ? "null" : join(array.length, i -> array[i]);
    }

    // Shared by all element types

    private static String join(int length, IntFunction<Object> element) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < length; i++) text.add(String.valueOf(element.apply(i)));
        return text.toString();
    }

    private static int span(int from, int to) {
        if (from > to) throw new IllegalArgumentException(from + " > " + to);
        if (from < 0) throw new ArrayIndexOutOfBoundsException("Array index out of range: " + from);
        return to - from;
    }

    private static void checkRange(int length, int from, int to) {
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        if (from < 0 || to > length) {
            throw new ArrayIndexOutOfBoundsException("Array index out of range: " + (from < 0 ? from : to));
        }
    }
}
