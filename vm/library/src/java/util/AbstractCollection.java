package java.util;

/** A collection built on its iterator. */
public abstract class AbstractCollection<E> implements Collection<E> {
    protected AbstractCollection() {}

    public boolean isEmpty() {
        return size() == 0;
    }

    public boolean contains(Object wanted) {
        for (E element : this) {
            if (Objects.equals(wanted, element)) return true;
        }
        return false;
    }

    public boolean containsAll(Collection<?> elements) {
        for (Object element : elements) {
            if (!contains(element)) return false;
        }
        return true;
    }

    public boolean add(E element) {
        throw new UnsupportedOperationException();
    }

    public boolean addAll(Collection<? extends E> elements) {
        boolean changed = false;
        for (Object element : elements.toArray()) changed |= add((E) element);
        return changed;
    }

    public boolean remove(Object wanted) {
        for (Iterator<E> cursor = iterator(); cursor.hasNext(); ) {
            if (Objects.equals(wanted, cursor.next())) {
                cursor.remove();
                return true;
            }
        }
        return false;
    }

    public boolean removeAll(Collection<?> elements) {
        return removeIf(elements::contains);
    }

    public boolean retainAll(Collection<?> elements) {
        return removeIf(element -> !elements.contains(element));
    }

    public void clear() {
        removeIf(element -> true);
    }

    /** Trusts the iterator rather than the size, which a concurrent collection may not keep to. */
    public Object[] toArray() {
        ArrayList<E> all = new ArrayList<>(size());
        for (E element : this) all.add(element);
        return all.toArray();
    }

    public <T> T[] toArray(T[] array) {
        Object[] all = toArray();
        T[] result = array.length >= all.length ? array : Arrays.copyOf(array, all.length);
        System.arraycopy(all, 0, result, 0, all.length);
        if (result.length > all.length) result[all.length] = null;
        return result;
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (E element : this) text.add(element == this ? "(this Collection)" : String.valueOf(element));
        return text.toString();
    }
}
