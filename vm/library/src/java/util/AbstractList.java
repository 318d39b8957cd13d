package java.util;

/** A list built on access by index. */
public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
    /** Counts changes of size, so that iterators can fail fast. */
    protected int modCount;

    protected AbstractList() {}

    public E set(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public void add(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public E remove(int index) {
        throw new UnsupportedOperationException();
    }

    public boolean add(E element) {
        add(size(), element);
        return true;
    }

    public boolean addAll(int index, Collection<? extends E> elements) {
        Object[] added = elements.toArray();
        ListIterator<E> cursor = listIterator(index);
        for (Object element : added) cursor.add((E) element);
        return added.length > 0;
    }

    public void clear() {
        removeRange(0, size());
    }

    protected void removeRange(int from, int to) {
        ListIterator<E> cursor = listIterator(to);
        for (int i = from; i < to; i++) {
            cursor.previous();
            cursor.remove();
        }
    }

    public int indexOf(Object wanted) {
        for (ListIterator<E> cursor = listIterator(); cursor.hasNext(); ) {
            if (Objects.equals(wanted, cursor.next())) return cursor.previousIndex();
        }
        return -1;
    }

    public int lastIndexOf(Object wanted) {
        for (ListIterator<E> cursor = listIterator(size()); cursor.hasPrevious(); ) {
            if (Objects.equals(wanted, cursor.previous())) return cursor.nextIndex();
        }
        return -1;
    }

    public Iterator<E> iterator() {
        return listIterator(0);
    }

    public ListIterator<E> listIterator() {
        return listIterator(0);
    }

    public ListIterator<E> listIterator(int index) {
        return new Cursor(checkPosition(index, size()));
    }

    public List<E> subList(int from, int to) {
        if (from < 0) throw new IndexOutOfBoundsException("fromIndex = " + from);
        if (to > size()) throw new IndexOutOfBoundsException("toIndex = " + to);
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        return new SubList<>(this, from, to - from);
    }

    public boolean equals(Object other) {
        return other == this || other instanceof List<?> that && Arrays.equals(toArray(), that.toArray());
    }

    public int hashCode() {
        return Arrays.hashCode(toArray());
    }

    /** A position lies between elements, so it may equal the size. */
    static int checkPosition(int index, int size) {
        if (index < 0 || index > size) throw outside(index, size);
        return index;
    }

    static RuntimeException outside(int index, int size) {
        return new IndexOutOfBoundsException("Index: " + index + ", Size: " + size);
    }

    final void checkUnchanged(int expectedModCount) {
        if (modCount != expectedModCount) throw new ConcurrentModificationException();
    }

    class Cursor implements ListIterator<E> {
        int position;
        int last = -1;
        int expected = modCount;

        Cursor(int position) {
            this.position = position;
        }

        public boolean hasNext() {
            return position != size();
        }

        public boolean hasPrevious() {
            return position != 0;
        }

        public int nextIndex() {
            return position;
        }

        public int previousIndex() {
            return position - 1;
        }

        public E next() {
            checkUnchanged(expected);
            if (position >= size()) throw new NoSuchElementException();
            return get(last = position++);
        }

        public E previous() {
            checkUnchanged(expected);
            if (position == 0) throw new NoSuchElementException();
            return get(last = --position);
        }

        public void remove() {
            AbstractList.this.remove(checkedLast());
            moveTo(last);
        }

        public void set(E element) {
            AbstractList.this.set(checkedLast(), element);
        }

        public void add(E element) {
            checkUnchanged(expected);
            AbstractList.this.add(position, element);
            moveTo(position + 1);
        }

        final int checkedLast() {
            if (last < 0) throw new IllegalStateException();
            checkUnchanged(expected);
            return last;
        }

        final void moveTo(int index) {
            position = index;
            last = -1;
            expected = modCount;
        }
    }

    private static final class SubList<E> extends AbstractList<E> {
        private final AbstractList<E> whole;
        private final int offset;
        private int size;

        SubList(AbstractList<E> whole, int offset, int size) {
            this.whole = whole;
            this.offset = offset;
            resized(size);
        }

        private void resized(int change) {
            size += change;
            modCount = whole.modCount;
        }

        public int size() {
            whole.checkUnchanged(modCount);
            return size;
        }

        public E get(int index) {
            return whole.get(offset + Objects.checkIndex(index, size()));
        }

        public E set(int index, E element) {
            return whole.set(offset + Objects.checkIndex(index, size()), element);
        }

        public void add(int index, E element) {
            whole.add(offset + checkPosition(index, size()), element);
            resized(1);
        }

        public E remove(int index) {
            E removed = whole.remove(offset + Objects.checkIndex(index, size()));
            resized(-1);
            return removed;
        }

        protected void removeRange(int from, int to) {
            whole.removeRange(offset + from, offset + to);
            resized(from - to);
        }
    }
}
