package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A view of a map that holds its own lock around each operation, those of its views included. */
final class SynchronizedMap<K, V> implements Map<K, V> {
    private final Map<K, V> inner;

    SynchronizedMap(Map<K, V> inner) {
        this.inner = Objects.requireNonNull(inner);
    }

    public synchronized Set<K> keySet() {
        return new Synchronized.OfSet<>(inner.keySet(), this);
    }

    public synchronized Collection<V> values() {
        return new Synchronized.OfCollection<>(inner.values(), this);
    }

    public synchronized Set<Entry<K, V>> entrySet() {
        return new Synchronized.OfSet<>(inner.entrySet(), this);
    }

    public synchronized int size() {
        return inner.size();
    }

    public synchronized boolean isEmpty() {
        return inner.isEmpty();
    }

    public synchronized boolean containsKey(Object key) {
        return inner.containsKey(key);
    }

    public synchronized boolean containsValue(Object value) {
        return inner.containsValue(value);
    }

    public synchronized V get(Object key) {
        return inner.get(key);
    }

    public synchronized V put(K key, V value) {
        return inner.put(key, value);
    }

    public synchronized void putAll(Map<? extends K, ? extends V> other) {
        inner.putAll(other);
    }

    public synchronized V remove(Object key) {
        return inner.remove(key);
    }

    public synchronized void clear() {
        inner.clear();
    }

    public synchronized V getOrDefault(Object key, V fallback) {
        return inner.getOrDefault(key, fallback);
    }

    public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
        inner.forEach(action);
    }

    public synchronized void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        inner.replaceAll(function);
    }

    public synchronized V putIfAbsent(K key, V value) {
        return inner.putIfAbsent(key, value);
    }

    public synchronized boolean remove(Object key, Object value) {
        return inner.remove(key, value);
    }

    public synchronized V replace(K key, V value) {
        return inner.replace(key, value);
    }

    public synchronized boolean replace(K key, V expected, V value) {
        return inner.replace(key, expected, value);
    }

    public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return inner.compute(key, function);
    }

    public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        return inner.computeIfAbsent(key, function);
    }

    public synchronized V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return inner.computeIfPresent(key, function);
    }

    public synchronized V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        return inner.merge(key, value, function);
    }

    public synchronized boolean equals(Object other) {
        return inner.equals(other);
    }

    public synchronized int hashCode() {
        return inner.hashCode();
    }

    public synchronized String toString() {
        return inner.toString();
    }
}
