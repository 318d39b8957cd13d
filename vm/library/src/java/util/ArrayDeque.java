package java.util;

import java.io.Serializable;
import mbvm.internal.DequeDefaults;

/** A deque in a ring buffer whose length is a power of two. */
public class ArrayDeque<E> extends AbstractCollection<E> implements DequeDefaults<E>, Serializable {
    private Object[] ring = new Object[16];
    private int head;
    private int size;

    public ArrayDeque() {}

    public ArrayDeque(int expectedSize) {}

    public ArrayDeque(Collection<? extends E> elements) {
        addAll(elements);
    }

    private int slot(int index) {
        return head + index & ring.length - 1;
    }

    private void grow() {
        Object[] grown = new Object[2 * size];
        for (int i = 0; i < size; i++) grown[i] = ring[slot(i)];
        ring = grown;
        head = 0;
    }

    private E take(int slot) {
        E element = (E) ring[slot];
        ring[slot] = null;
        return element;
    }

    public int size() {
        return size;
    }

    public boolean add(E element) {
        return offerLast(element);
    }

    public boolean offerFirst(E element) {
        Objects.requireNonNull(element);
        if (size == ring.length) grow();
        ring[head = slot(-1)] = element;
        size++;
        return true;
    }

    public boolean offerLast(E element) {
        Objects.requireNonNull(element);
        if (size == ring.length) grow();
        ring[slot(size++)] = element;
        return true;
    }

    public E pollFirst() {
        if (size == 0) return null;
        E element = take(head);
        head = slot(1);
        size--;
        return element;
    }

    public E pollLast() {
        return size == 0 ? null : take(slot(--size));
    }

    public E peekFirst() {
        return (E) ring[head];
    }

    public E peekLast() {
        return (E) ring[slot(size - 1)];
    }

    public void clear() {
        while (size > 0) pollLast();
    }

    public Iterator<E> iterator() {
        return new Iterator<>() {
            private int position;
            private int end = size;
            private boolean removable;

            public boolean hasNext() {
                return position < end;
            }

            public E next() {
                if (position >= end) throw new NoSuchElementException();
                if (size < end) throw new ConcurrentModificationException();
                removable = true;
                return (E) ring[slot(position++)];
            }

            public void remove() {
                if (!removable) throw new IllegalStateException();
                removable = false;
                for (int i = --position; i > 0; i--) ring[slot(i)] = ring[slot(i - 1)];
                pollFirst();
                end--;
            }
        };
    }
}
