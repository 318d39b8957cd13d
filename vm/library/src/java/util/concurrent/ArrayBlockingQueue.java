package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Collection;

/** A bounded first-in, first-out blocking queue. */
public class ArrayBlockingQueue<E> extends GuardedQueue<E> {
    public ArrayBlockingQueue(int capacity) {
        this(capacity, false);
    }

    public ArrayBlockingQueue(int capacity, boolean fair) {
        super(new ArrayDeque<>(), capacity, fair);
    }

    public ArrayBlockingQueue(int capacity, boolean fair, Collection<? extends E> elements) {
        this(capacity, fair);
        if (elements.size() > capacity) throw new IllegalArgumentException();
        addAll(elements);
    }
}
