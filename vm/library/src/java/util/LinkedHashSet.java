package java.util;

/** A hash set that iterates in order of insertion. */
public class LinkedHashSet<E> extends HashSet<E> {
    public LinkedHashSet() {
        super(new LinkedHashMap<>());
    }

    public LinkedHashSet(int capacity) {
        super(new LinkedHashMap<>(capacity));
    }

    public LinkedHashSet(Collection<? extends E> elements) {
        this();
        addAll(elements);
    }

    public Object clone() {
        return new LinkedHashSet<>(this);
    }
}
