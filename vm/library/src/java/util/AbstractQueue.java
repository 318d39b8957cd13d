package java.util;

import mbvm.internal.DequeDefaults;

/** A queue built on offering, polling and peeking. */
public abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {
    protected AbstractQueue() {}

    public boolean add(E element) {
        if (!offer(element)) throw new IllegalStateException("Queue full");
        return true;
    }

    public E remove() {
        return DequeDefaults.present(poll());
    }

    public E element() {
        return DequeDefaults.present(peek());
    }

    public void clear() {
        while (poll() != null) {}
    }
}
