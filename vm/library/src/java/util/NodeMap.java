package java.util;

import java.util.function.UnaryOperator;
import mbvm.internal.EntrySet;

/** A map whose entries are its own nodes, with one fail-fast iterator for all such maps. */
abstract class NodeMap<K, V, N extends AbstractMap.SimpleEntry<K, V>> extends AbstractMap<K, V> {
    int size;
    int modCount;

    /** For one pass in iteration order: gives the node after each one. Null stands for both ends. */
    abstract UnaryOperator<N> pass();

    abstract void unlink(N node);

    final V removeNode(N node) {
        if (node == null) return null;
        unlink(node);
        size--;
        modCount++;
        return node.value;
    }

    final void checkUnchanged(int expectedModCount) {
        if (modCount != expectedModCount) throw new ConcurrentModificationException();
    }

    public int size() {
        return size;
    }

    public Set<Entry<K, V>> entrySet() {
        return new EntrySet<>(this, () -> new Cursor(pass()));
    }

    final class Cursor implements Iterator<Entry<K, V>> {
        private final UnaryOperator<N> step;
        private N ahead;
        private N returned;
        private int expected = modCount;

        Cursor(UnaryOperator<N> step) {
            ahead = step.apply(null);
            this.step = step;
        }

        public boolean hasNext() {
            return ahead != null;
        }

        public Entry<K, V> next() {
            checkUnchanged(expected);
            if (ahead == null) throw new NoSuchElementException();
            returned = ahead;
            ahead = step.apply(ahead);
            return returned;
        }

        public void remove() {
            if (returned == null) throw new IllegalStateException();
            checkUnchanged(expected);
            removeNode(returned);
            returned = null;
            expected = modCount;
        }
    }
}
