package mbvm.internal;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;

/** A map's entries as a set. The map supplies the iterator. */
public final class EntrySet<K, V> extends AbstractSet<Map.Entry<K, V>> {
    private final Map<K, V> map;
    private final Iterable<Map.Entry<K, V>> entries;

    public EntrySet(Map<K, V> map, Iterable<Map.Entry<K, V>> entries) {
        this.map = map;
        this.entries = entries;
    }

    public int size() {
        return map.size();
    }

    public Iterator<Map.Entry<K, V>> iterator() {
        return entries.iterator();
    }

    public boolean contains(Object element) {
        return element instanceof Map.Entry<?, ?> entry
                && map.containsKey(entry.getKey())
                && Objects.equals(map.get(entry.getKey()), entry.getValue());
    }
}
