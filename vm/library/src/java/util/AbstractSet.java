package java.util;

/** A set built on its iterator. */
public abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {
    protected AbstractSet() {}

    public boolean equals(Object other) {
        return other == this || other instanceof Set<?> that && size() == that.size() && containsAll(that);
    }

    public int hashCode() {
        int hash = 0;
        for (E element : this) hash += Objects.hashCode(element);
        return hash;
    }
}
