package mbvm.internal;

import java.util.Map;
import java.util.Objects;

/** Equality, hash and text as {@link Map.Entry} defines them. */
public abstract class MapEntry<K, V> implements Map.Entry<K, V> {
    public V setValue(V value) {
        throw new UnsupportedOperationException();
    }

    public boolean equals(Object other) {
        return other instanceof Map.Entry<?, ?> that
                && Objects.equals(getKey(), that.getKey())
                && Objects.equals(getValue(), that.getValue());
    }

    public int hashCode() {
        return Objects.hashCode(getKey()) ^ Objects.hashCode(getValue());
    }

    public String toString() {
        return getKey() + "=" + getValue();
    }
}
