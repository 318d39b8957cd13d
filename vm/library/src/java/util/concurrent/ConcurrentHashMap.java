package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import mbvm.internal.EntrySet;
import mbvm.internal.KeySet;
import mbvm.internal.Vm;

/**
 * A chained hash table that is read without locks. A writer locks the first node of its bucket.
 * Growth copies one bucket at a time and leaves a node that forwards to the new table.
 */
public class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    /** Keeps every bucket's byte offset within an int. */
    private static final int MAX_LENGTH = 1 << 28;

    private static class Node<K, V> {
        final int hash;

        /** Null in a forwarding node, and in one that reserves an empty bucket while a function runs. */
        final K key;

        volatile V value;
        volatile Node<K, V> next;

        Node(int hash, K key, V value, Node<K, V> next) {
            this.hash = hash;
            this.key = key;
            this.value = value;
            this.next = next;
        }

        final boolean matches(int wantedHash, Object wanted) {
            return hash == wantedHash && (key == wanted || wanted.equals(key));
        }
    }

    private static final class Forward<K, V> extends Node<K, V> {
        final Node<K, V>[] table;

        Forward(Node<K, V>[] table) {
            super(-1, null, null, null);
            this.table = table;
        }
    }

    public static class KeySetView<K, V> extends KeySet<K, V> implements Serializable {
        KeySetView(ConcurrentHashMap<K, V> map, V filler) {
            super(map, filler);
        }
    }

    private final AtomicInteger count = new AtomicInteger();
    private final AtomicBoolean growing = new AtomicBoolean();
    private volatile Node<K, V>[] table;

    /** Guarded by {@link #growing}. Kept so that a growth that ran out of memory is resumed, not redone. */
    private Forward<K, V> growth;

    public ConcurrentHashMap() {
        table = new Node[16];
    }

    public ConcurrentHashMap(int capacity) {
        this(capacity, 0.75f, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor) {
        this(capacity, loadFactor, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor, int writers) {
        if (capacity < 0 || !(loadFactor > 0) || writers <= 0) throw new IllegalArgumentException();
        int needed = (int) Math.min(Math.max(capacity, writers) / loadFactor + 1, MAX_LENGTH);
        table = new Node[Integer.highestOneBit(Math.max(needed - 1, 1)) << 1];
    }

    public ConcurrentHashMap(Map<? extends K, ? extends V> other) {
        this(Math.max(other.size(), 11));
        putAll(other);
    }

    public static <K> KeySetView<K, Boolean> newKeySet() {
        return new KeySetView<>(new ConcurrentHashMap<>(), Boolean.TRUE);
    }

    public static <K> KeySetView<K, Boolean> newKeySet(int capacity) {
        return new KeySetView<>(new ConcurrentHashMap<>(capacity), Boolean.TRUE);
    }

    private static int hash(Object key) {
        int code = key.hashCode();
        return (code ^ code >>> 16) & Integer.MAX_VALUE;
    }

    private static int offset(Node<?, ?>[] table, int hash) {
        return Vm.ELEMENTS + 4 * (hash & table.length - 1);
    }

    private static <K, V> Node<K, V> first(Node<K, V>[] table, int hash) {
        return (Node<K, V>) Vm.getVolatileObject(table, offset(table, hash));
    }

    private static <K, V> void setFirst(Node<K, V>[] table, int hash, Node<K, V> node) {
        Vm.getAndSet(table, offset(table, hash), node);
    }

    public V get(Object key) {
        int hash = hash(key);
        Node<K, V> node = first(table, hash);
        while (node instanceof Forward<K, V> forward) node = first(forward.table, hash);
        while (node != null && !node.matches(hash, key)) node = node.next;
        return node == null ? null : node.value;
    }

    /**
     * Every write: atomically replaces the key's value with {@code change} of it, where null means
     * absent. Returns the old value or the new one.
     */
    private V update(K key, UnaryOperator<V> change, boolean returnOld) {
        int hash = hash(key);
        for (Node<K, V>[] buckets = table; ; ) {
            Node<K, V> first = first(buckets, hash);
            if (first instanceof Forward<K, V> forward) {
                buckets = forward.table;
                continue;
            }
            Node<K, V> head = first != null ? first : new Node<>(-1, null, null, null);
            V old, value;
            synchronized (head) {
                boolean reserved = first == null && Vm.compareAndSet(buckets, offset(buckets, hash), null, head);
                if (first(buckets, hash) != head) continue;
                if (head.key == null && !reserved) throw recursiveUpdate();
                Node<K, V> before = null, node = first;
                for (; node != null && !node.matches(hash, key); node = node.next) before = node;
                old = node == null ? null : node.value;
                try {
                    value = change.apply(old);
                    if (first(buckets, hash) != head || before != null && before.next != node) throw recursiveUpdate();
                    if (node != null && value != null) node.value = value;
                    else if (node != null) link(buckets, hash, before, node.next);
                    else if (value != null) link(buckets, hash, before, new Node<>(hash, key, value, null));
                } finally {
                    if (reserved && first(buckets, hash) == head) setFirst(buckets, hash, null);
                }
            }
            if (old != null && value == null) count.decrementAndGet();
            if (old == null && value != null && isCrowded(count.incrementAndGet())) grow();
            return returnOld ? old : value;
        }
    }

    private static RuntimeException recursiveUpdate() {
        return new IllegalStateException("Recursive update");
    }

    private static <K, V> void link(Node<K, V>[] table, int hash, Node<K, V> before, Node<K, V> node) {
        if (before == null) setFirst(table, hash, node);
        else before.next = node;
    }

    private boolean isCrowded(int size) {
        int length = table.length;
        return size >= length - length / 4 && length < MAX_LENGTH;
    }

    /** One thread grows the table while the others carry on. */
    private void grow() {
        while (isCrowded(count.get()) && growing.compareAndSet(false, true)) {
            try {
                Node<K, V>[] old = table;
                if (!isCrowded(count.get()) || isInsideUpdate(old)) return;
                if (growth == null) growth = new Forward<>(new Node[2 * old.length]);
                for (int i = 0; i < old.length; i++) move(old, i, growth);
                table = growth.table;
                growth = null;
            } finally {
                growing.set(false);
            }
        }
    }

    /** A function that writes to the map must not move the bucket that its own caller is changing. */
    private static <K, V> boolean isInsideUpdate(Node<K, V>[] table) {
        for (Node<K, V> head : table) {
            if (head != null && Thread.holdsLock(head)) return true;
        }
        return false;
    }

    private static <K, V> void move(Node<K, V>[] old, int index, Forward<K, V> forward) {
        while (!Vm.compareAndSet(old, offset(old, index), null, forward)) {
            Node<K, V> head = first(old, index);
            if (head == forward) return;
            if (head == null) continue;
            synchronized (head) {
                if (first(old, index) != head) continue;
                // Readers may be in the chain, so it is copied, apart from a tail that all goes one way.
                Node<K, V>[] grown = forward.table;
                grown[index] = grown[index + old.length] = null;
                Node<K, V> tail = head;
                for (Node<K, V> node = head; node != null; node = node.next) {
                    if (((node.hash ^ tail.hash) & old.length) != 0) tail = node;
                }
                grown[tail.hash & grown.length - 1] = tail;
                for (Node<K, V> node = head; node != tail; node = node.next) {
                    int target = node.hash & grown.length - 1;
                    grown[target] = new Node<>(node.hash, node.key, node.value, grown[target]);
                }
                setFirst(old, index, forward);
                return;
            }
        }
    }

    public int size() {
        return Math.max(count.get(), 0);
    }

    public long mappingCount() {
        return size();
    }

    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    public V getOrDefault(Object key, V fallback) {
        V value = get(key);
        return value != null ? value : fallback;
    }

    public V put(K key, V value) {
        Objects.requireNonNull(value);
        return update(key, old -> value, true);
    }

    public V putIfAbsent(K key, V value) {
        Objects.requireNonNull(value);
        return update(key, old -> old != null ? old : value, true);
    }

    public V remove(Object key) {
        return update((K) key, old -> null, true);
    }

    public boolean remove(Object key, Object expected) {
        return expected != null && swap((K) key, expected, null);
    }

    public V replace(K key, V value) {
        Objects.requireNonNull(value);
        return update(key, old -> old != null ? value : null, true);
    }

    public boolean replace(K key, V expected, V value) {
        return swap(key, Objects.requireNonNull(expected), Objects.requireNonNull(value));
    }

    private boolean swap(K key, Object expected, V value) {
        boolean[] matched = new boolean[1];
        update(key, old -> (matched[0] = old != null && expected.equals(old)) ? value : old, true);
        return matched[0];
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return update(key, old -> function.apply(key, old), false);
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        V present = get(key);
        return present != null ? present : update(key, old -> old != null ? old : function.apply(key), false);
    }

    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return update(key, old -> old != null ? function.apply(key, old) : null, false);
    }

    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        for (K key : keySet()) computeIfPresent(key, (same, old) -> Objects.requireNonNull(function.apply(key, old)));
    }

    public KeySetView<K, V> keySet() {
        return new KeySetView<>(this, null);
    }

    public Set<Entry<K, V>> entrySet() {
        return new EntrySet<>(this, Cursor::new);
    }

    /** Reads one bucket at a time, so it sees each entry that stays put exactly once. */
    private final class Cursor implements Iterator<Entry<K, V>> {
        private final Node<K, V>[] buckets = table;
        private final ArrayDeque<Node<K, V>> ahead = new ArrayDeque<>();
        private int index;
        private K returned;

        private void read(Node<K, V>[] from, int bucket) {
            Node<K, V> node = first(from, bucket);
            if (node instanceof Forward<K, V> forward) {
                read(forward.table, bucket);
                read(forward.table, bucket + from.length);
            }
            for (; node != null && node.key != null; node = node.next) ahead.offerLast(node);
        }

        public boolean hasNext() {
            while (ahead.isEmpty() && index < buckets.length) read(buckets, index++);
            return !ahead.isEmpty();
        }

        public Entry<K, V> next() {
            if (!hasNext()) throw new NoSuchElementException();
            Node<K, V> node = ahead.pollFirst();
            returned = node.key;
            return new SimpleEntry<>(node.key, node.value) {
                public V setValue(V value) {
                    put(getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        public void remove() {
            if (returned == null) throw new IllegalStateException();
            ConcurrentHashMap.this.remove(returned);
            returned = null;
        }
    }
}
