package mbvm.internal;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;

/** A map's keys as a set. */
public class KeySet<K, V> extends AbstractSet<K> {
    protected final Map<K, V> map;

    /** The value that added keys get, or null if keys cannot be added. */
    private final V filler;

    public KeySet(Map<K, V> map, V filler) {
        this.map = map;
        this.filler = filler;
    }

    public int size() {
        return map.size();
    }

    public Iterator<K> iterator() {
        return new MappedIterator<Map.Entry<K, V>, K>(map.entrySet().iterator(), Map.Entry::getKey);
    }

    public boolean contains(Object key) {
        return map.containsKey(key);
    }

    public boolean add(K key) {
        if (filler == null) throw new UnsupportedOperationException();
        return map.putIfAbsent(key, filler) == null;
    }

    public boolean remove(Object key) {
        // A filled map has no null values, so there one atomic removal tells.
        if (filler != null || map instanceof ConcurrentMap) return map.remove(key) != null;
        boolean present = map.containsKey(key);
        map.remove(key);
        return present;
    }

    public void clear() {
        map.clear();
    }
}
