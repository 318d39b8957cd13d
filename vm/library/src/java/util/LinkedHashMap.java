package java.util;

import java.util.function.UnaryOperator;

/** A hash map that iterates in order of insertion, or of access. */
public class LinkedHashMap<K, V> extends HashMap<K, V> {
    private static final class Link<K, V> extends HashNode<K, V> {
        Link<K, V> older;
        Link<K, V> newer;

        Link(int hash, K key, V value) {
            super(hash, key, value);
        }
    }

    private Link<K, V> eldest;
    private Link<K, V> newest;
    private boolean accessOrder;

    public LinkedHashMap() {}

    public LinkedHashMap(int capacity) {
        super(capacity);
    }

    public LinkedHashMap(int capacity, float loadFactor) {
        super(capacity, loadFactor);
    }

    public LinkedHashMap(int capacity, float loadFactor, boolean accessOrder) {
        super(capacity, loadFactor);
        this.accessOrder = accessOrder;
    }

    public LinkedHashMap(Map<? extends K, ? extends V> other) {
        super(other);
    }

    protected boolean removeEldestEntry(Entry<K, V> eldest) {
        return false;
    }

    private Link<K, V> attach(Link<K, V> link) {
        link.older = newest;
        link.newer = null;
        if (newest == null) eldest = link;
        else newest.newer = link;
        return newest = link;
    }

    private Link<K, V> detach(Link<K, V> link) {
        if (link.older == null) eldest = link.newer;
        else link.older.newer = link.newer;
        if (link.newer == null) newest = link.older;
        else link.newer.older = link.older;
        return link;
    }

    HashNode<K, V> newNode(int hash, K key, V value) {
        return attach(new Link<>(hash, key, value));
    }

    void accessed(HashNode<K, V> node) {
        if (accessOrder && node != newest) {
            attach(detach((Link<K, V>) node));
            modCount++;
        }
    }

    void inserted() {
        Link<K, V> candidate = eldest;
        if (removeEldestEntry(candidate)) super.remove(candidate.key);
    }

    UnaryOperator<HashNode<K, V>> pass() {
        return node -> node == null ? eldest : ((Link<K, V>) node).newer;
    }

    void unlink(HashNode<K, V> node) {
        super.unlink(detach((Link<K, V>) node));
    }

    public void clear() {
        super.clear();
        eldest = newest = null;
    }
}
