package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Deque;
import mbvm.internal.DequeDefaults;

/** A blocking deque, unbounded unless given a capacity. */
public class LinkedBlockingDeque<E> extends GuardedQueue<E> implements BlockingDeque<E>, DequeDefaults<E> {
    public LinkedBlockingDeque() {
        this(Integer.MAX_VALUE);
    }

    public LinkedBlockingDeque(int capacity) {
        super(new ArrayDeque<>(), capacity, false);
    }

    public boolean add(E element) {
        addLast(element);
        return true;
    }

    public boolean offerFirst(E element) {
        return insertNow(element, true);
    }

    public boolean offerLast(E element) {
        return insertNow(element, false);
    }

    public boolean offerFirst(E element, long timeout, TimeUnit unit) throws InterruptedException {
        return insert(element, Timeouts.of(timeout, unit), true);
    }

    public boolean offerLast(E element, long timeout, TimeUnit unit) throws InterruptedException {
        return offer(element, timeout, unit);
    }

    public void putFirst(E element) throws InterruptedException {
        insert(element, Timeouts.NONE, true);
    }

    public void putLast(E element) throws InterruptedException {
        put(element);
    }

    public E pollFirst() {
        return extractNow(false);
    }

    public E pollLast() {
        return extractNow(true);
    }

    public E pollFirst(long timeout, TimeUnit unit) throws InterruptedException {
        return poll(timeout, unit);
    }

    public E pollLast(long timeout, TimeUnit unit) throws InterruptedException {
        return extract(Timeouts.of(timeout, unit), true);
    }

    public E takeFirst() throws InterruptedException {
        return take();
    }

    public E takeLast() throws InterruptedException {
        return extract(Timeouts.NONE, true);
    }

    public E peekFirst() {
        return peek();
    }

    public E peekLast() {
        return lock.get(((Deque<E>) items)::peekLast);
    }
}
