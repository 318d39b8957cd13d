package mbvm.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Derives a deque's many synonyms from offering, polling and peeking at each end. */
public interface DequeDefaults<E> extends Deque<E> {
    default void addFirst(E element) {
        if (!offerFirst(element)) throw new IllegalStateException("Deque full");
    }

    default void addLast(E element) {
        if (!offerLast(element)) throw new IllegalStateException("Deque full");
    }

    default E removeFirst() {
        return present(pollFirst());
    }

    default E removeLast() {
        return present(pollLast());
    }

    default E getFirst() {
        return present(peekFirst());
    }

    default E getLast() {
        return present(peekLast());
    }

    default boolean offer(E element) {
        return offerLast(element);
    }

    default E poll() {
        return pollFirst();
    }

    default E peek() {
        return peekFirst();
    }

    default E remove() {
        return removeFirst();
    }

    default E element() {
        return getFirst();
    }

    default void push(E element) {
        addFirst(element);
    }

    default E pop() {
        return removeFirst();
    }

    /** Traverses a snapshot. */
    default Iterator<E> descendingIterator() {
        List<E> copy = new ArrayList<>(this);
        Collections.reverse(copy);
        return Collections.unmodifiableList(copy).iterator();
    }

    static <E> E present(E element) {
        if (element == null) throw new NoSuchElementException();
        return element;
    }
}
