package java.util.concurrent;

import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A blocking {@link PriorityQueue}. */
public class PriorityBlockingQueue<E> extends OrderedQueue<E> {
    public PriorityBlockingQueue() {
        this(1, null);
    }

    public PriorityBlockingQueue(int capacity) {
        this(capacity, null);
    }

    public PriorityBlockingQueue(int capacity, Comparator<? super E> order) {
        super(new PriorityQueue<>(capacity, order));
    }

    public PriorityBlockingQueue(Collection<? extends E> elements) {
        super(new PriorityQueue<>(elements));
    }
}
