package java.util;

import java.util.function.IntUnaryOperator;

/** Sorting and searching. Narrower primitives are sorted as {@code long} keys. */
final class Sorts {
    private static final int INSERTION_LIMIT = 16;

    private Sorts() {}

    /** A null order is the natural one. */
    static <T> int compare(Comparator<? super T> order, T a, T b) {
        return order == null ? ((Comparable<T>) a).compareTo(b) : order.compare(a, b);
    }

    /** Turns a double's bits into a key that sorts as the double does, and back. */
    static long flip(long bits) {
        return bits ^ bits >> 63 >>> 1;
    }

    /** The index at which {@code comparison} is 0, or the complement of the insertion point. */
    static int search(int length, IntUnaryOperator comparison) {
        int low = 0;
        for (int high = length - 1; low <= high; ) {
            int middle = low + high >>> 1, order = comparison.applyAsInt(middle);
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle - 1;
        }
        return ~low;
    }

    /** A stable merge sort. The scratch array holds half of the range. */
    static <T> void sort(T[] array, T[] scratch, int from, int to, Comparator<? super T> order) {
        if (to - from <= INSERTION_LIMIT) {
            for (int i = from + 1, j; i < to; i++) {
                T moving = array[i];
                for (j = i; j > from && compare(order, moving, array[j - 1]) < 0; ) j--;
                for (int k = i; k > j; k--) array[k] = array[k - 1];
                array[j] = moving;
            }
            return;
        }
        int half = (to - from) / 2, right = from + half;
        sort(array, scratch, from, right, order);
        sort(array, scratch, right, to, order);
        System.arraycopy(array, from, scratch, 0, half);
        for (int left = 0, out = from; left < half; out++) {
            boolean rightFirst = right < to && compare(order, array[right], scratch[left]) < 0;
            array[out] = rightFirst ? array[right++] : scratch[left++];
        }
    }

    static void sort(long[] array, int from, int to) {
        sort(array, new long[(to - from) / 2], from, to);
    }

    private static void sort(long[] array, long[] scratch, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            for (int i = from + 1, j; i < to; i++) {
                long moving = array[i];
                for (j = i; j > from && moving < array[j - 1]; j--) array[j] = array[j - 1];
                array[j] = moving;
            }
            return;
        }
        int half = (to - from) / 2, right = from + half;
        sort(array, scratch, from, right);
        sort(array, scratch, right, to);
        System.arraycopy(array, from, scratch, 0, half);
        for (int left = 0, out = from; left < half; out++) {
            array[out] = right < to && array[right] < scratch[left] ? array[right++] : scratch[left++];
        }
    }
}
