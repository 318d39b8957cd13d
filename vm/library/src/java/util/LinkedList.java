package java.util;

import java.io.Serializable;
import mbvm.internal.DequeDefaults;

/** A list in a ring of doubly linked nodes. */
public class LinkedList<E> extends AbstractList<E> implements DequeDefaults<E>, Cloneable, Serializable {
    private static final class Node<E> {
        E element;
        Node<E> previous = this;
        Node<E> next = this;
    }

    /** Sits between the last node and the first, and holds null. */
    private final Node<E> ends = new Node<>();

    private int size;

    public LinkedList() {}

    public LinkedList(Collection<? extends E> elements) {
        addAll(elements);
    }

    private boolean linkBefore(Node<E> next, E element) {
        Node<E> node = new Node<>();
        node.element = element;
        node.next = next;
        node.previous = next.previous;
        next.previous = next.previous.next = node;
        size++;
        modCount++;
        return true;
    }

    private E unlink(Node<E> node) {
        if (node == ends) return null;
        node.previous.next = node.next;
        node.next.previous = node.previous;
        size--;
        modCount++;
        return node.element;
    }

    private Node<E> nodeAt(int position) {
        Node<E> node = ends;
        if (checkPosition(position, size) < size / 2) {
            for (int i = -1; i < position; i++) node = node.next;
        } else {
            for (int i = size; i > position; i--) node = node.previous;
        }
        return node;
    }

    private Node<E> elementAt(int index) {
        if (index == size) throw outside(index, size);
        return nodeAt(index);
    }

    private Node<E> present(Node<E> node) {
        if (node == ends) throw new NoSuchElementException();
        return node;
    }

    public int size() {
        return size;
    }

    public E get(int index) {
        return elementAt(index).element;
    }

    public E set(int index, E element) {
        Node<E> node = elementAt(index);
        E old = node.element;
        node.element = element;
        return old;
    }

    public boolean add(E element) {
        return linkBefore(ends, element);
    }

    public void add(int index, E element) {
        linkBefore(nodeAt(index), element);
    }

    public E remove(int index) {
        return unlink(elementAt(index));
    }

    public boolean offerFirst(E element) {
        return linkBefore(ends.next, element);
    }

    public boolean offerLast(E element) {
        return linkBefore(ends, element);
    }

    public void addFirst(E element) {
        linkBefore(ends.next, element);
    }

    public void addLast(E element) {
        linkBefore(ends, element);
    }

    public E pollFirst() {
        return unlink(ends.next);
    }

    public E pollLast() {
        return unlink(ends.previous);
    }

    public E removeFirst() {
        return unlink(present(ends.next));
    }

    public E removeLast() {
        return unlink(present(ends.previous));
    }

    public E peekFirst() {
        return ends.next.element;
    }

    public E peekLast() {
        return ends.previous.element;
    }

    public E getFirst() {
        return present(ends.next).element;
    }

    public E getLast() {
        return present(ends.previous).element;
    }

    public Object clone() {
        return new LinkedList<>(this);
    }

    public ListIterator<E> listIterator(int index) {
        return new Cursor(index) {
            private Node<E> ahead = nodeAt(index);
            private Node<E> returned;

            public E next() {
                checkUnchanged(expected);
                returned = present(ahead);
                ahead = ahead.next;
                last = position++;
                return returned.element;
            }

            public E previous() {
                checkUnchanged(expected);
                returned = ahead = present(ahead.previous);
                last = --position;
                return returned.element;
            }

            public void remove() {
                checkedLast();
                ahead = returned.next;
                unlink(returned);
                moveTo(last);
            }

            public void set(E element) {
                checkedLast();
                returned.element = element;
            }

            public void add(E element) {
                checkUnchanged(expected);
                linkBefore(ahead, element);
                moveTo(position + 1);
            }
        };
    }
}
