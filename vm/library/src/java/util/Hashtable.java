package java.util;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import mbvm.internal.Vm;

/** A chained hash table without nulls, whose every operation holds its lock. It iterates in the JDK's order. */
public class Hashtable<K, V> extends NodeMap<K, V, HashNode<K, V>> implements Cloneable, Serializable {
    private final float loadFactor;
    private HashNode<K, V>[] table;
    private int threshold;

    /** For any 31-bit {@code n}, {@code n * reciprocal >>> shift} is {@code n / table.length}. */
    private long reciprocal;

    private int shift;

    public Hashtable() {
        this(11);
    }

    public Hashtable(int capacity) {
        this(capacity, 0.75f);
    }

    public Hashtable(int capacity, float loadFactor) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
        if (!(loadFactor > 0)) throw new IllegalArgumentException("Illegal Load: " + loadFactor);
        this.loadFactor = loadFactor;
        allocate(Math.max(capacity, 1));
    }

    public Hashtable(Map<? extends K, ? extends V> other) {
        this(Math.max(2 * other.size(), 11));
        putAll(other);
    }

    private void allocate(int length) {
        table = new HashNode[length];
        threshold = (int) (length * loadFactor);
        shift = 63 - Integer.numberOfLeadingZeros(length - 1);
        reciprocal = (1L << shift) / length + 1;
    }

    /** The hash modulo the table's length, without dividing. */
    private int index(int hash) {
        int positive = hash & Integer.MAX_VALUE;
        return positive - (int) (positive * reciprocal >>> shift) * table.length;
    }

    private HashNode<K, V> find(int hash, Object key) {
        return HashNode.find(table[index(hash)], hash, key);
    }

    public synchronized int size() {
        return size;
    }

    public synchronized V get(Object key) {
        HashNode<K, V> node = find(key.hashCode(), key);
        return node == null ? null : node.value;
    }

    public synchronized boolean containsKey(Object key) {
        return find(key.hashCode(), key) != null;
    }

    public synchronized boolean contains(Object value) {
        return super.containsValue(Objects.requireNonNull(value));
    }

    public boolean containsValue(Object value) {
        return contains(value);
    }

    public synchronized V put(K key, V value) {
        Objects.requireNonNull(value);
        int hash = key.hashCode();
        HashNode<K, V> node = find(hash, key);
        if (node != null) return node.setValue(value);
        insert(new HashNode<>(hash, key, value));
        return null;
    }

    private void insert(HashNode<K, V> node) {
        if (size >= threshold) rehash();
        node.pushOnto(table, index(node.hash));
        size++;
        modCount++;
    }

    protected void rehash() {
        HashNode<K, V>[] old = table;
        allocate(2 * old.length + 1);
        for (int i = old.length - 1; i >= 0; i--) {
            for (HashNode<K, V> node = old[i], next; node != null; node = next) {
                next = node.next;
                node.pushOnto(table, index(node.hash));
            }
        }
    }

    public synchronized V remove(Object key) {
        return removeNode(find(key.hashCode(), key));
    }

    public synchronized void clear() {
        Arrays.fill(table, null);
        size = 0;
        modCount++;
    }

    UnaryOperator<HashNode<K, V>> pass() {
        return HashNode.pass(table, -1);
    }

    synchronized void unlink(HashNode<K, V> node) {
        node.unlinkFrom(table, index(node.hash));
    }

    public Set<K> keySet() {
        return new Synchronized.OfSet<>(super.keySet(), this);
    }

    public Collection<V> values() {
        return new Synchronized.OfCollection<>(super.values(), this);
    }

    public Set<Entry<K, V>> entrySet() {
        return new Synchronized.OfSet<>(super.entrySet(), this);
    }

    public synchronized Enumeration<K> keys() {
        return enumerate(Entry::getKey);
    }

    public synchronized Enumeration<V> elements() {
        return enumerate(Entry::getValue);
    }

    /** Unlike an iterator, this does not fail when the table changes. */
    private <T> Enumeration<T> enumerate(Function<Entry<K, V>, T> part) {
        return new Enumeration<>() {
            private final UnaryOperator<HashNode<K, V>> step = pass();
            private HashNode<K, V> ahead = step.apply(null);

            public boolean hasMoreElements() {
                return ahead != null;
            }

            public T nextElement() {
                HashNode<K, V> node = ahead;
                if (node == null) throw new NoSuchElementException("Hashtable Enumerator");
                ahead = step.apply(node);
                return part.apply(node);
            }
        };
    }

    public synchronized Object clone() {
        Hashtable<K, V> copy = (Hashtable<K, V>) Vm.copy(this);
        copy.table = new HashNode[table.length];
        for (int i = 0; i < table.length; i++) copy.table[i] = copyChain(table[i]);
        return copy;
    }

    private static <K, V> HashNode<K, V> copyChain(HashNode<K, V> first) {
        HashNode<K, V> head = first == null ? null : (HashNode<K, V>) Vm.copy(first);
        for (HashNode<K, V> node = head; node != null && node.next != null; node = node.next) {
            node.next = (HashNode<K, V>) Vm.copy(node.next);
        }
        return head;
    }

    // Inherited operations, made atomic

    public synchronized V getOrDefault(Object key, V fallback) {
        return super.getOrDefault(key, fallback);
    }

    public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
        super.forEach(action);
    }

    public synchronized void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        super.replaceAll(function);
    }

    public synchronized V putIfAbsent(K key, V value) {
        return super.putIfAbsent(key, value);
    }

    public synchronized boolean remove(Object key, Object value) {
        return super.remove(key, value);
    }

    public synchronized V replace(K key, V value) {
        return super.replace(key, value);
    }

    public synchronized boolean replace(K key, V expected, V value) {
        return super.replace(key, expected, value);
    }

    public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return super.compute(key, function);
    }

    public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        return super.computeIfAbsent(key, function);
    }

    public synchronized V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return super.computeIfPresent(key, function);
    }

    public synchronized V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        return super.merge(key, value, function);
    }

    public synchronized void putAll(Map<? extends K, ? extends V> other) {
        super.putAll(other);
    }

    public synchronized boolean equals(Object other) {
        return super.equals(other);
    }

    public synchronized int hashCode() {
        return super.hashCode();
    }

    public synchronized String toString() {
        return super.toString();
    }
}
