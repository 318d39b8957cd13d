package java.util;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import mbvm.internal.DequeDefaults;

/** A sorted map in a treap: a search tree by key that is also a heap by pseudo-random rank, and so stays shallow. */
public class TreeMap<K, V> extends NodeMap<K, V, TreeMap.Node<K, V>> implements NavigableMap<K, V>, Serializable {
    static final class Node<K, V> extends SimpleEntry<K, V> {
        final int rank;
        Node<K, V> left;
        Node<K, V> right;

        Node(K key, V value, int rank) {
            super(key, value);
            this.rank = rank;
        }
    }

    private final Comparator<? super K> order;
    private Node<K, V> root;
    private long rankSeed;

    public TreeMap() {
        order = null;
    }

    public TreeMap(Comparator<? super K> order) {
        this.order = order;
    }

    public TreeMap(Map<? extends K, ? extends V> other) {
        this();
        putAll(other);
    }

    public TreeMap(SortedMap<K, ? extends V> other) {
        this(other.comparator());
        putAll(other);
    }

    private int compare(Object key, Node<K, V> node) {
        return Sorts.compare(order, (K) key, node.key);
    }

    private Node<K, V> find(Object key) {
        if (order == null) Objects.requireNonNull(key);
        Node<K, V> node = root;
        for (int side; node != null && (side = compare(key, node)) != 0; ) node = side < 0 ? node.left : node.right;
        return node;
    }

    private Node<K, V> nearest(K key, boolean above, boolean orEqual) {
        Node<K, V> best = null;
        for (Node<K, V> node = root; node != null; ) {
            int side = compare(key, node);
            if (side == 0 && orEqual) return node;
            boolean candidate = above ? side < 0 : side > 0;
            if (candidate) best = node;
            node = candidate == above ? node.left : node.right;
        }
        return best;
    }

    private Node<K, V> end(boolean last) {
        Node<K, V> end = null;
        for (Node<K, V> node = root; node != null; node = last ? node.right : node.left) end = node;
        return end;
    }

    /** Returns the subtree's new root, as {@code without} and {@code join} do. */
    private Node<K, V> with(Node<K, V> tree, Node<K, V> added) {
        if (tree == null) return added;
        Node<K, V> child;
        if (compare(added.key, tree) < 0) {
            child = tree.left = with(tree.left, added);
            if (child.rank <= tree.rank) return tree;
            tree.left = child.right;
            child.right = tree;
        } else {
            child = tree.right = with(tree.right, added);
            if (child.rank <= tree.rank) return tree;
            tree.right = child.left;
            child.left = tree;
        }
        return child;
    }

    private Node<K, V> without(Node<K, V> tree, Node<K, V> removed) {
        if (tree == removed) return join(tree.left, tree.right);
        if (compare(removed.key, tree) < 0) tree.left = without(tree.left, removed);
        else tree.right = without(tree.right, removed);
        return tree;
    }

    private Node<K, V> join(Node<K, V> low, Node<K, V> high) {
        if (low == null || high == null) return low == null ? high : low;
        if (low.rank > high.rank) {
            low.right = join(low.right, high);
            return low;
        }
        high.left = join(low, high.left);
        return high;
    }

    UnaryOperator<Node<K, V>> pass() {
        return pass(true);
    }

    private UnaryOperator<Node<K, V>> pass(boolean ascending) {
        return node -> node == null ? end(!ascending) : nearest(node.key, ascending, false);
    }

    void unlink(Node<K, V> node) {
        root = without(root, node);
    }

    Iterator<Entry<K, V>> descendingEntries() {
        return new Cursor(pass(false));
    }

    public V get(Object key) {
        return valueOf(find(key));
    }

    public boolean containsKey(Object key) {
        return find(key) != null;
    }

    public V put(K key, V value) {
        Node<K, V> node = find(key);
        if (node != null) return node.setValue(value);
        rankSeed = rankSeed * 6364136223846793005L + 1;
        node = new Node<>(key, value, (int) (rankSeed >>> 32));
        if (root == null) compare(key, node); // Refuses a first key that cannot be compared.
        root = with(root, node);
        size++;
        modCount++;
        return null;
    }

    public V remove(Object key) {
        return removeNode(find(key));
    }

    public void clear() {
        root = null;
        size = 0;
        modCount++;
    }

    public Comparator<? super K> comparator() {
        return order;
    }

    private Entry<K, V> export(Node<K, V> node) {
        return node == null ? null : new SimpleImmutableEntry<>(node);
    }

    static <K> K keyOf(Entry<K, ?> entry) {
        return entry == null ? null : entry.getKey();
    }

    private Entry<K, V> poll(Node<K, V> node) {
        removeNode(node);
        return export(node);
    }

    public K firstKey() {
        return DequeDefaults.present(end(false)).key;
    }

    public K lastKey() {
        return DequeDefaults.present(end(true)).key;
    }

    public Entry<K, V> firstEntry() {
        return export(end(false));
    }

    public Entry<K, V> lastEntry() {
        return export(end(true));
    }

    public Entry<K, V> pollFirstEntry() {
        return poll(end(false));
    }

    public Entry<K, V> pollLastEntry() {
        return poll(end(true));
    }

    public Entry<K, V> lowerEntry(K key) {
        return export(nearest(key, false, false));
    }

    public K lowerKey(K key) {
        return keyOf(nearest(key, false, false));
    }

    public Entry<K, V> floorEntry(K key) {
        return export(nearest(key, false, true));
    }

    public K floorKey(K key) {
        return keyOf(nearest(key, false, true));
    }

    public Entry<K, V> ceilingEntry(K key) {
        return export(nearest(key, true, true));
    }

    public K ceilingKey(K key) {
        return keyOf(nearest(key, true, true));
    }

    public Entry<K, V> higherEntry(K key) {
        return export(nearest(key, true, false));
    }

    public K higherKey(K key) {
        return keyOf(nearest(key, true, false));
    }
}
