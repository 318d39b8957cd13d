package java.util;

import java.io.Serializable;
import mbvm.internal.KeySet;
import mbvm.internal.MapEntry;
import mbvm.internal.MappedIterator;

/** A map built on its entry set. */
public abstract class AbstractMap<K, V> implements Map<K, V> {
    public static class SimpleEntry<K, V> extends MapEntry<K, V> implements Serializable {
        final K key;
        V value;

        public SimpleEntry(K key, V value) {
            this.key = key;
            this.value = value;
        }

        public SimpleEntry(Map.Entry<? extends K, ? extends V> entry) {
            this(entry.getKey(), entry.getValue());
        }

        public K getKey() {
            return key;
        }

        public V getValue() {
            return value;
        }

        public V setValue(V replacement) {
            V old = value;
            value = replacement;
            return old;
        }
    }

    public static class SimpleImmutableEntry<K, V> extends MapEntry<K, V> implements Serializable {
        private final K key;
        private final V value;

        public SimpleImmutableEntry(K key, V value) {
            this.key = key;
            this.value = value;
        }

        public SimpleImmutableEntry(Map.Entry<? extends K, ? extends V> entry) {
            this(entry.getKey(), entry.getValue());
        }

        public K getKey() {
            return key;
        }

        public V getValue() {
            return value;
        }
    }

    protected AbstractMap() {}

    public int size() {
        return entrySet().size();
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    private Entry<K, V> search(Object key, boolean remove) {
        for (Iterator<Entry<K, V>> cursor = entrySet().iterator(); cursor.hasNext(); ) {
            Entry<K, V> entry = cursor.next();
            if (!Objects.equals(key, entry.getKey())) continue;
            Entry<K, V> found = new SimpleEntry<>(entry);
            if (remove) cursor.remove();
            return found;
        }
        return null;
    }

    static <V> V valueOf(Entry<?, V> entry) {
        return entry == null ? null : entry.getValue();
    }

    public boolean containsKey(Object key) {
        return search(key, false) != null;
    }

    public boolean containsValue(Object value) {
        return values().contains(value);
    }

    public V get(Object key) {
        return valueOf(search(key, false));
    }

    public V put(K key, V value) {
        throw new UnsupportedOperationException();
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        for (Entry<? extends K, ? extends V> entry : other.entrySet()) put(entry.getKey(), entry.getValue());
    }

    public V remove(Object key) {
        return valueOf(search(key, true));
    }

    public void clear() {
        entrySet().clear();
    }

    public Set<K> keySet() {
        return new KeySet<>(this, null);
    }

    public Collection<V> values() {
        return new AbstractCollection<>() {
            public int size() {
                return AbstractMap.this.size();
            }

            public Iterator<V> iterator() {
                return new MappedIterator<Entry<K, V>, V>(entrySet().iterator(), Entry::getValue);
            }
        };
    }

    public boolean equals(Object other) {
        return other == this || other instanceof Map<?, ?> that && that.entrySet().equals(entrySet());
    }

    public int hashCode() {
        return entrySet().hashCode();
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (Entry<K, V> entry : entrySet()) text.add(describe(entry.getKey()) + "=" + describe(entry.getValue()));
        return text.toString();
    }

    private Object describe(Object part) {
        return part == this ? "(this Map)" : part;
    }
}
