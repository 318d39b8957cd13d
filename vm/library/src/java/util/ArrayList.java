package java.util;

/** A list in a growable array. */
public class ArrayList<E> extends ArrayBackedList<E> {
    private static final Object[] EMPTY = {};

    public ArrayList() {
        super(EMPTY);
    }

    public ArrayList(int capacity) {
        super(allocate(capacity));
    }

    public ArrayList(Collection<? extends E> elements) {
        super(EMPTY);
        insertAll(0, elements.toArray());
    }

    final int grownCapacity() {
        return Math.max(10, elementData.length + (elementData.length >> 1));
    }

    public int size() {
        return elementCount;
    }

    public boolean isEmpty() {
        return elementCount == 0;
    }

    public E get(int index) {
        return (E) elementData[Objects.checkIndex(index, elementCount)];
    }

    public E set(int index, E element) {
        return replace(Objects.checkIndex(index, elementCount), element);
    }

    public boolean add(E element) {
        append(element);
        return true;
    }

    public void add(int index, E element) {
        openGap(checkPosition(index, elementCount), 1);
        elementData[index] = element;
    }

    public boolean addAll(Collection<? extends E> elements) {
        return insertAll(elementCount, elements.toArray());
    }

    public boolean addAll(int index, Collection<? extends E> elements) {
        return insertAll(index, elements.toArray());
    }

    public E remove(int index) {
        return take(Objects.checkIndex(index, elementCount));
    }

    public int indexOf(Object wanted) {
        return find(wanted, 0);
    }
}
