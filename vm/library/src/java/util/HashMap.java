package java.util;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import mbvm.internal.Vm;

/** A chained hash table. It grows and chains as the JDK's does, so that it iterates in the same order. */
public class HashMap<K, V> extends NodeMap<K, V, HashNode<K, V>> implements Cloneable, Serializable {
    /** Shared until the first insertion, so that lookups need no null check. */
    private static final HashNode[] UNALLOCATED = new HashNode[1];

    private static final int MAX_CAPACITY = 1 << 30;

    /** A table shorter than this grows when a chain gets long. */
    private static final int SMALL_TABLE = 64;

    private static final int LONG_CHAIN = 8;

    private HashNode<K, V>[] table = UNALLOCATED;
    private final float loadFactor;

    /** The size above which the table grows; before it is allocated, its first length or 0. */
    private int threshold;

    public HashMap() {
        loadFactor = 0.75f;
    }

    public HashMap(int capacity) {
        this(capacity, 0.75f);
    }

    public HashMap(int capacity, float loadFactor) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal initial capacity: " + capacity);
        if (!(loadFactor > 0)) throw new IllegalArgumentException("Illegal load factor: " + loadFactor);
        this.loadFactor = loadFactor;
        threshold = lengthFor(capacity);
    }

    public HashMap(Map<? extends K, ? extends V> other) {
        this();
        copyFrom(other);
    }

    private static int lengthFor(int capacity) {
        return capacity <= 1 ? 1 : Integer.highestOneBit(Math.min(capacity, MAX_CAPACITY) - 1) << 1;
    }

    private static int hash(Object key) {
        int code = key == null ? 0 : key.hashCode();
        return code ^ code >>> 16;
    }

    private HashNode<K, V> find(int hash, Object key) {
        HashNode<K, V>[] buckets = table;
        return HashNode.find(buckets[hash & buckets.length - 1], hash, key);
    }

    /** Finds a node for use, which an access-ordered map takes note of. */
    private HashNode<K, V> access(int hash, Object key) {
        HashNode<K, V> node = find(hash, key);
        if (node != null) accessed(node);
        return node;
    }

    // LinkedHashMap's hooks

    HashNode<K, V> newNode(int hash, K key, V value) {
        return new HashNode<>(hash, key, value);
    }

    void accessed(HashNode<K, V> node) {}

    void inserted() {}

    public V get(Object key) {
        HashNode<K, V> node = access(hash(key), key);
        return node == null ? null : node.value;
    }

    public V getOrDefault(Object key, V fallback) {
        HashNode<K, V> node = access(hash(key), key);
        return node == null ? fallback : node.value;
    }

    public boolean containsKey(Object key) {
        return find(hash(key), key) != null;
    }

    public V put(K key, V value) {
        return store(key, value, true);
    }

    public V putIfAbsent(K key, V value) {
        return store(key, value, false);
    }

    private V store(K key, V value, boolean overwrite) {
        int hash = hash(key);
        HashNode<K, V> node = access(hash, key);
        if (node == null) {
            append(hash, key, value);
            return null;
        }
        V old = node.value;
        if (overwrite || old == null) node.value = value;
        return old;
    }

    private void append(int hash, K key, V value) {
        if (table == UNALLOCATED) grow();
        if (appendTo(table, newNode(hash, key, value)) >= LONG_CHAIN && table.length < SMALL_TABLE) grow();
        modCount++;
        if (++size > threshold) grow();
        inserted();
    }

    /** Returns how many nodes precede the new one. */
    private static <K, V> int appendTo(HashNode<K, V>[] table, HashNode<K, V> node) {
        int index = node.hash & table.length - 1, preceding = 1;
        HashNode<K, V> last = table[index];
        if (last == null) {
            table[index] = node;
            return 0;
        }
        for (; last.next != null; last = last.next) preceding++;
        last.next = node;
        return preceding;
    }

    private void grow() {
        HashNode<K, V>[] old = table;
        if (old.length == MAX_CAPACITY) return;
        HashNode<K, V>[] grown = new HashNode[old != UNALLOCATED ? 2 * old.length : threshold > 0 ? threshold : 16];
        for (HashNode<K, V> node : old) {
            for (HashNode<K, V> next; node != null; node = next) {
                next = node.next;
                node.next = null;
                appendTo(grown, node);
            }
        }
        table = grown;
        threshold = (int) (grown.length * loadFactor);
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        copyFrom(other);
    }

    private void copyFrom(Map<? extends K, ? extends V> other) {
        int count = other.size();
        if (table != UNALLOCATED) {
            while (count > threshold && table.length < MAX_CAPACITY) grow();
        } else if (count > 0) {
            int needed = lengthFor((int) (count / loadFactor + 1));
            threshold = Math.max(threshold, needed);
        }
        for (Entry<? extends K, ? extends V> entry : other.entrySet()) store(entry.getKey(), entry.getValue(), true);
    }

    public V remove(Object key) {
        return removeNode(find(hash(key), key));
    }

    // A comparison that fails is no access.

    public boolean remove(Object key, Object value) {
        HashNode<K, V> node = findPair(key, value);
        removeNode(node);
        return node != null;
    }

    public boolean replace(K key, V expected, V value) {
        boolean matches = findPair(key, expected) != null;
        if (matches) store(key, value, true);
        return matches;
    }

    private HashNode<K, V> findPair(Object key, Object value) {
        HashNode<K, V> node = find(hash(key), key);
        return node != null && Objects.equals(node.value, value) ? node : null;
    }

    public void clear() {
        Arrays.fill(table, null);
        size = 0;
        modCount++;
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        int hash = hash(key);
        HashNode<K, V> node = accessToCompute(hash, key);
        if (node != null && node.value != null) return node.value;
        int expected = modCount;
        V value = function.apply(key);
        checkUnchanged(expected);
        return value == null ? null : settle(node, hash, key, value);
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        int hash = hash(key);
        HashNode<K, V> node = accessToCompute(hash, key);
        int expected = modCount;
        V value = function.apply(key, node == null ? null : node.value);
        checkUnchanged(expected);
        return settle(node, hash, key, value);
    }

    /** Unlike {@code put}, the computing methods grow the table beforehand and insert at a chain's head. */
    private HashNode<K, V> accessToCompute(int hash, K key) {
        if (table == UNALLOCATED || size > threshold) grow();
        return access(hash, key);
    }

    private V settle(HashNode<K, V> node, int hash, K key, V value) {
        if (value == null) {
            removeNode(node);
        } else if (node != null) {
            node.value = value;
        } else {
            prepend(newNode(hash, key, value));
        }
        return value;
    }

    private void prepend(HashNode<K, V> node) {
        node.pushOnto(table, node.hash & table.length - 1);
        int length = 0;
        for (; node != null && table.length < SMALL_TABLE; node = node.next) length++;
        if (length >= LONG_CHAIN) grow();
        size++;
        modCount++;
        inserted();
    }

    UnaryOperator<HashNode<K, V>> pass() {
        return HashNode.pass(table, 1);
    }

    void unlink(HashNode<K, V> node) {
        node.unlinkFrom(table, node.hash & table.length - 1);
    }

    public Object clone() {
        HashMap<K, V> copy = (HashMap<K, V>) Vm.copy(this);
        copy.table = UNALLOCATED;
        copy.threshold = 0;
        copy.clear();
        copy.copyFrom(this);
        return copy;
    }
}
