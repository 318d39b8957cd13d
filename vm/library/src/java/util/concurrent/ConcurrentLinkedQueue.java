package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import mbvm.internal.Vm;

/** The lock-free queue of Michael and Scott. An element belongs to whoever clears its node. */
public class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {
    private static final int HEAD = Vm.fieldOffset(ConcurrentLinkedQueue.class, "head");
    private static final int TAIL = Vm.fieldOffset(ConcurrentLinkedQueue.class, "tail");
    private static final int ELEMENT = Vm.fieldOffset(Node.class, "element");
    private static final int NEXT = Vm.fieldOffset(Node.class, "next");

    private static final class Node<E> {
        volatile E element;
        volatile Node<E> next;
    }

    /** An empty node, before the first element. */
    private volatile Node<E> head = new Node<>();

    /** The last node, or the one before it. */
    private volatile Node<E> tail = head;

    public ConcurrentLinkedQueue() {}

    public ConcurrentLinkedQueue(Collection<? extends E> elements) {
        addAll(elements);
    }

    public boolean offer(E element) {
        Node<E> node = new Node<>();
        node.element = Objects.requireNonNull(element);
        while (true) {
            Node<E> last = tail;
            boolean linked = Vm.compareAndSet(last, NEXT, null, node);
            Vm.compareAndSet(this, TAIL, last, last.next);
            if (linked) return true;
        }
    }

    public E poll() {
        while (true) {
            Node<E> before = head, first = before.next;
            if (first == null) return null;
            E element = (E) Vm.getAndSet(first, ELEMENT, null);
            Vm.compareAndSet(this, HEAD, before, first);
            if (element != null) return element;
        }
    }

    public E peek() {
        while (true) {
            Node<E> before = head, first = before.next;
            if (first == null) return null;
            E element = first.element;
            if (element != null) return element;
            Vm.compareAndSet(this, HEAD, before, first);
        }
    }

    public boolean isEmpty() {
        return peek() == null;
    }

    public int size() {
        int count = 0;
        for (Node<E> node = head; node != null; node = node.next) count += node.element == null ? 0 : 1;
        return count;
    }

    public boolean remove(Object wanted) {
        for (Node<E> before = head, node; wanted != null && (node = before.next) != null; ) {
            E element = node.element;
            if (wanted.equals(element) && Vm.compareAndSet(node, ELEMENT, element, null)) return true;
            // Empty nodes are dropped on the way, except the last, which insertions need.
            Node<E> after = node.next;
            if (element != null || after == null || !Vm.compareAndSet(before, NEXT, node, after)) before = node;
        }
        return false;
    }

    public Iterator<E> iterator() {
        return new Iterator<>() {
            private Node<E> node = head;
            private Node<E> returned;
            private E ahead;

            public boolean hasNext() {
                while (ahead == null && node.next != null) ahead = (node = node.next).element;
                return ahead != null;
            }

            public E next() {
                if (!hasNext()) throw new NoSuchElementException();
                E element = ahead;
                ahead = null;
                returned = node;
                return element;
            }

            public void remove() {
                if (returned == null) throw new IllegalStateException();
                returned.element = null;
                returned = null;
            }
        };
    }
}
