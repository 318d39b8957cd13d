package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Collection;

/** A first-in, first-out blocking queue, unbounded unless given a capacity. */
public class LinkedBlockingQueue<E> extends GuardedQueue<E> {
    public LinkedBlockingQueue() {
        this(Integer.MAX_VALUE);
    }

    public LinkedBlockingQueue(int capacity) {
        super(new ArrayDeque<>(), capacity, false);
    }

    public LinkedBlockingQueue(Collection<? extends E> elements) {
        this();
        addAll(elements);
    }
}
