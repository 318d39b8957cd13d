package java.util;

/** A sorted set that can find an element's neighbours. */
public interface NavigableSet<E> extends SortedSet<E> {
    E pollFirst();

    E pollLast();

    E lower(E element);

    E floor(E element);

    E ceiling(E element);

    E higher(E element);

    Iterator<E> descendingIterator();
}
