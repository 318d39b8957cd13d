package java.util;

import java.io.Serializable;
import mbvm.internal.KeySet;
import mbvm.internal.MappedIterator;

/** The keys of a {@link TreeMap}. */
public class TreeSet<E> extends KeySet<E, Boolean> implements NavigableSet<E>, Serializable {
    public TreeSet() {
        this((Comparator<E>) null);
    }

    public TreeSet(Comparator<? super E> order) {
        super(new TreeMap<>(order), Boolean.TRUE);
    }

    public TreeSet(Collection<? extends E> elements) {
        this();
        addAll(elements);
    }

    public TreeSet(SortedSet<E> elements) {
        this(elements.comparator());
        addAll(elements);
    }

    private TreeMap<E, Boolean> tree() {
        return (TreeMap<E, Boolean>) map;
    }

    public Comparator<? super E> comparator() {
        return tree().comparator();
    }

    public E first() {
        return tree().firstKey();
    }

    public E last() {
        return tree().lastKey();
    }

    public E pollFirst() {
        return TreeMap.keyOf(tree().pollFirstEntry());
    }

    public E pollLast() {
        return TreeMap.keyOf(tree().pollLastEntry());
    }

    public E lower(E element) {
        return tree().lowerKey(element);
    }

    public E floor(E element) {
        return tree().floorKey(element);
    }

    public E ceiling(E element) {
        return tree().ceilingKey(element);
    }

    public E higher(E element) {
        return tree().higherKey(element);
    }

    public Iterator<E> descendingIterator() {
        return new MappedIterator<Map.Entry<E, Boolean>, E>(tree().descendingEntries(), Map.Entry::getKey);
    }
}
