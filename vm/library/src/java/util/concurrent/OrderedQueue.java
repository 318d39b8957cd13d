package java.util.concurrent;

import java.util.PriorityQueue;

/** An unbounded blocking queue with the least element at its head. Insertion ignores interrupts. */
abstract class OrderedQueue<E> extends GuardedQueue<E> {
    OrderedQueue(PriorityQueue<E> heap) {
        super(heap, Integer.MAX_VALUE, false);
    }

    final boolean insert(E element, long timeout) {
        return insertNow(element, false);
    }

    public int remainingCapacity() {
        return Integer.MAX_VALUE;
    }
}
