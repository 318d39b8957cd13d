package java.util;

import java.util.function.UnaryOperator;

/** An entry in a hash table's chain. */
class HashNode<K, V> extends AbstractMap.SimpleEntry<K, V> {
    final int hash;
    HashNode<K, V> next;

    HashNode(int hash, K key, V value) {
        super(key, value);
        this.hash = hash;
    }

    /** Searches a chain, which may be empty. */
    static <K, V> HashNode<K, V> find(HashNode<K, V> node, int hash, Object key) {
        for (; node != null; node = node.next) {
            if (node.hash == hash && (node.key == key || key != null && key.equals(node.key))) break;
        }
        return node;
    }

    /** A pass over a table's chains, from the first if {@code direction} is 1 and from the last if it is -1. */
    static <K, V> UnaryOperator<HashNode<K, V>> pass(HashNode<K, V>[] table, int direction) {
        return new UnaryOperator<>() {
            private int index = direction > 0 ? 0 : table.length - 1;

            public HashNode<K, V> apply(HashNode<K, V> node) {
                HashNode<K, V> next = node == null ? null : node.next;
                for (; next == null && index >= 0 && index < table.length; index += direction) next = table[index];
                return next;
            }
        };
    }

    final void pushOnto(HashNode<K, V>[] table, int index) {
        next = table[index];
        table[index] = this;
    }

    /** Keeps {@code next}, so that an iterator standing here can go on. */
    final void unlinkFrom(HashNode<K, V>[] table, int index) {
        HashNode<K, V> before = table[index];
        if (before == this) {
            table[index] = next;
        } else {
            while (before.next != this) before = before.next;
            before.next = next;
        }
    }
}
