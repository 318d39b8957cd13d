package java.util;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A list in a growable array, whose every operation holds its lock. */
public class Vector<E> extends ArrayBackedList<E> {
    protected int capacityIncrement;

    public Vector() {
        super(new Object[10]);
    }

    public Vector(int capacity) {
        super(allocate(capacity));
    }

    public Vector(int capacity, int capacityIncrement) {
        this(capacity);
        this.capacityIncrement = capacityIncrement;
    }

    public Vector(Collection<? extends E> elements) {
        this(0);
        insertAll(0, elements.toArray());
    }

    final int grownCapacity() {
        return elementData.length + (capacityIncrement > 0 ? capacityIncrement : elementData.length);
    }

    /** The array's own check refuses a negative index. */
    private int check(int index) {
        if (index >= elementCount) throw outOfRange(index);
        return index;
    }

    private static RuntimeException outOfRange(int index) {
        return new ArrayIndexOutOfBoundsException("Array index out of range: " + index);
    }

    private int checkElement(int index) {
        if (index >= elementCount) throw new ArrayIndexOutOfBoundsException(index + " >= " + elementCount);
        return index;
    }

    public synchronized int size() {
        return elementCount;
    }

    public synchronized boolean isEmpty() {
        return elementCount == 0;
    }

    public synchronized int capacity() {
        return elementData.length;
    }

    public synchronized void setSize(int size) {
        if (size < 0) throw outOfRange(size);
        if (size < elementCount) closeGap(size, elementCount);
        else openGap(elementCount, size - elementCount);
    }

    public synchronized E get(int index) {
        return (E) elementData[check(index)];
    }

    public synchronized E elementAt(int index) {
        return (E) elementData[checkElement(index)];
    }

    public synchronized E firstElement() {
        if (elementCount == 0) throw new NoSuchElementException();
        return (E) elementData[0];
    }

    public synchronized E lastElement() {
        if (elementCount == 0) throw new NoSuchElementException();
        return (E) elementData[elementCount - 1];
    }

    public synchronized E set(int index, E element) {
        return replace(check(index), element);
    }

    public synchronized void setElementAt(E element, int index) {
        elementData[checkElement(index)] = element;
    }

    public synchronized boolean add(E element) {
        append(element);
        return true;
    }

    public synchronized void addElement(E element) {
        append(element);
    }

    public void add(int index, E element) {
        insertElementAt(element, index);
    }

    public synchronized void insertElementAt(E element, int index) {
        if (index > elementCount) throw new ArrayIndexOutOfBoundsException(index + " > " + elementCount);
        openGap(index, 1);
        elementData[index] = element;
    }

    public boolean addAll(Collection<? extends E> elements) {
        Object[] added = elements.toArray();
        synchronized (this) {
            return insertAll(elementCount, added);
        }
    }

    public synchronized boolean addAll(int index, Collection<? extends E> elements) {
        if (index < 0 || index > elementCount) throw outOfRange(index);
        return insertAll(index, elements.toArray());
    }

    public synchronized E remove(int index) {
        return take(check(index));
    }

    public synchronized void removeElementAt(int index) {
        take(checkElement(index));
    }

    public boolean remove(Object element) {
        return removeElement(element);
    }

    public synchronized boolean removeElement(Object element) {
        return super.remove(element);
    }

    public void clear() {
        removeAllElements();
    }

    public synchronized void removeAllElements() {
        closeGap(0, elementCount);
    }

    public int indexOf(Object wanted) {
        return indexOf(wanted, 0);
    }

    public synchronized int indexOf(Object wanted, int from) {
        return find(wanted, from);
    }

    public synchronized void copyInto(Object[] target) {
        System.arraycopy(elementData, 0, target, 0, elementCount);
    }

    public synchronized List<E> subList(int from, int to) {
        return new Synchronized.OfList<>(super.subList(from, to), this);
    }

    /** Unlike an iterator, this does not fail when the vector changes. */
    public Enumeration<E> elements() {
        return new Enumeration<>() {
            private int position;

            public boolean hasMoreElements() {
                return position < elementCount;
            }

            public E nextElement() {
                synchronized (Vector.this) {
                    if (position >= elementCount) throw new NoSuchElementException("Vector Enumeration");
                    return (E) elementData[position++];
                }
            }
        };
    }

    public synchronized ListIterator<E> listIterator(int index) {
        return new ArrayCursor(checkPosition(index, elementCount)) {
            public E next() {
                synchronized (Vector.this) {
                    return super.next();
                }
            }

            public E previous() {
                synchronized (Vector.this) {
                    return super.previous();
                }
            }

            public void remove() {
                synchronized (Vector.this) {
                    super.remove();
                }
            }

            public void set(E element) {
                synchronized (Vector.this) {
                    super.set(element);
                }
            }

            public void add(E element) {
                synchronized (Vector.this) {
                    super.add(element);
                }
            }
        };
    }

    // Inherited operations, made atomic

    public synchronized int lastIndexOf(Object wanted) {
        return super.lastIndexOf(wanted);
    }

    public synchronized boolean containsAll(Collection<?> elements) {
        return super.containsAll(elements);
    }

    public synchronized boolean removeIf(Predicate<? super E> filter) {
        return super.removeIf(filter);
    }

    public synchronized void replaceAll(UnaryOperator<E> operator) {
        super.replaceAll(operator);
    }

    public synchronized void forEach(Consumer<? super E> action) {
        super.forEach(action);
    }

    public synchronized void sort(Comparator<? super E> order) {
        super.sort(order);
    }

    public synchronized void ensureCapacity(int capacity) {
        super.ensureCapacity(capacity);
    }

    public synchronized void trimToSize() {
        super.trimToSize();
    }

    public synchronized Object[] toArray() {
        return super.toArray();
    }

    public synchronized Object clone() {
        return super.clone();
    }

    public synchronized boolean equals(Object other) {
        return super.equals(other);
    }

    public synchronized int hashCode() {
        return super.hashCode();
    }

    public synchronized String toString() {
        return super.toString();
    }

    protected synchronized void removeRange(int from, int to) {
        super.removeRange(from, to);
    }
}
