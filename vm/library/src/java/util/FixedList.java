package java.util;

/** An array seen as a list. */
final class FixedList<E> extends AbstractList<E> implements RandomAccess {
    private final E[] array;

    FixedList(E[] array) {
        this.array = array;
    }

    public int size() {
        return array.length;
    }

    public E get(int index) {
        return array[index];
    }

    public E set(int index, E element) {
        E old = array[index];
        array[index] = element;
        return old;
    }
}
