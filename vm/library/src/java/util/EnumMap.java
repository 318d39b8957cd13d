package java.util;

/** A map that iterates in the order of an enum's constants. */
public class EnumMap<K extends Enum<K>, V> extends TreeMap<K, V> {
    public EnumMap(Class<K> keyType) {}

    public EnumMap(Map<K, ? extends V> other) {
        super(other);
    }

    public EnumMap(EnumMap<K, ? extends V> other) {
        this((Map<K, ? extends V>) other);
    }

    public V put(K key, V value) {
        return super.put(key, value);
    }
}
