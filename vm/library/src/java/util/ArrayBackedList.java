package java.util;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mbvm.internal.Vm;

/** What {@link ArrayList} and {@link Vector} share. The fields are those that Vector offers its subclasses. */
abstract class ArrayBackedList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
    protected Object[] elementData;
    protected int elementCount;

    ArrayBackedList(Object[] storage) {
        elementData = storage;
    }

    static Object[] allocate(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
        return new Object[capacity];
    }

    abstract int grownCapacity();

    final void reserve(int capacity) {
        if (capacity > elementData.length) resize(Math.max(capacity, grownCapacity()));
    }

    final void resize(int capacity) {
        Object[] resized = new Object[capacity];
        System.arraycopy(elementData, 0, resized, 0, Math.min(capacity, elementData.length));
        elementData = resized;
    }

    final void append(E element) {
        int size = elementCount;
        if (size >= elementData.length) reserve(size + 1);
        elementData[size] = element;
        elementCount = size + 1;
        modCount++;
    }

    final void openGap(int index, int length) {
        reserve(elementCount + length);
        System.arraycopy(elementData, index, elementData, index + length, elementCount - index);
        elementCount += length;
        modCount++;
    }

    final void closeGap(int from, int to) {
        int size = elementCount, newSize = size - (to - from);
        if (to < size) System.arraycopy(elementData, to, elementData, from, size - to);
        for (int i = newSize; i < size; i++) elementData[i] = null;
        elementCount = newSize;
        modCount++;
    }

    final E replace(int index, E element) {
        E old = (E) elementData[index];
        elementData[index] = element;
        return old;
    }

    /** Not through {@link #closeGap}, whose loop would be compiled for the long gaps of other callers. */
    final E take(int index) {
        E old = (E) elementData[index];
        int last = elementCount - 1;
        if (index < last) System.arraycopy(elementData, index + 1, elementData, index, last - index);
        elementData[last] = null;
        elementCount = last;
        modCount++;
        return old;
    }

    final boolean insertAll(int index, Object[] added) {
        openGap(checkPosition(index, elementCount), added.length);
        System.arraycopy(added, 0, elementData, index, added.length);
        return added.length > 0;
    }

    final int find(Object wanted, int from) {
        for (int i = from; i < elementCount; i++) {
            if (Objects.equals(wanted, elementData[i])) return i;
        }
        return -1;
    }

    public boolean contains(Object wanted) {
        return indexOf(wanted) >= 0;
    }

    public boolean remove(Object wanted) {
        int index = find(wanted, 0);
        if (index >= 0) take(index);
        return index >= 0;
    }

    /** Tests every element before removing any, so that a filter that throws changes nothing. */
    public boolean removeIf(Predicate<? super E> filter) {
        int expected = modCount, size = elementCount, kept = 0;
        boolean[] doomed = new boolean[size];
        for (int i = 0; i < size && modCount == expected; i++) doomed[i] = filter.test((E) elementData[i]);
        checkUnchanged(expected);
        for (int i = 0; i < size; i++) {
            if (!doomed[i]) elementData[kept++] = elementData[i];
        }
        if (kept < size) closeGap(kept, size);
        return kept < size;
    }

    protected void removeRange(int from, int to) {
        closeGap(Objects.checkFromToIndex(from, to, elementCount), to);
    }

    public void ensureCapacity(int capacity) {
        reserve(capacity);
    }

    public void trimToSize() {
        resize(elementCount);
    }

    public void forEach(Consumer<? super E> action) {
        int expected = modCount;
        for (int i = 0; i < elementCount && modCount == expected; i++) action.accept((E) elementData[i]);
        checkUnchanged(expected);
    }

    public void sort(Comparator<? super E> order) {
        Arrays.sort((E[]) elementData, 0, elementCount, order);
        modCount++;
    }

    public Object[] toArray() {
        return Arrays.copyOf(elementData, elementCount);
    }

    public Object clone() {
        ArrayBackedList<E> copy = (ArrayBackedList<E>) Vm.copy(this);
        copy.resize(elementCount);
        return copy;
    }

    public ListIterator<E> listIterator(int index) {
        return new ArrayCursor(checkPosition(index, elementCount));
    }

    /** Reads the array itself, not through methods that a subclass may override. */
    class ArrayCursor extends Cursor {
        ArrayCursor(int position) {
            super(position);
        }

        public boolean hasNext() {
            return position != elementCount;
        }

        public E next() {
            checkUnchanged(expected);
            if (position >= elementCount) throw new NoSuchElementException();
            return (E) elementData[last = position++];
        }
    }
}
