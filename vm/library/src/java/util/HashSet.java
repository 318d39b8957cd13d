package java.util;

import java.io.Serializable;
import mbvm.internal.KeySet;

/** The keys of a {@link HashMap}. */
public class HashSet<E> extends KeySet<E, Boolean> implements Cloneable, Serializable {
    HashSet(HashMap<E, Boolean> map) {
        super(map, Boolean.TRUE);
    }

    public HashSet() {
        this(new HashMap<>());
    }

    public HashSet(int capacity) {
        this(new HashMap<>(capacity));
    }

    public HashSet(int capacity, float loadFactor) {
        this(new HashMap<>(capacity, loadFactor));
    }

    public HashSet(Collection<? extends E> elements) {
        this(Math.max((int) (elements.size() / 0.75f) + 1, 16));
        addAll(elements);
    }

    public Object clone() {
        return new HashSet<>(new HashMap<>(map));
    }
}
