package java.util.concurrent;

import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.function.Predicate;
import mbvm.internal.SnapshotIterator;

/** A plain queue made blocking by one lock and two conditions. Its iterators see a snapshot. */
abstract class GuardedQueue<E> extends AbstractBlockingQueue<E> {
    final Guard lock;
    final Condition notEmpty;
    final Queue<E> items;
    private final Condition notFull;
    private final int capacity;

    GuardedQueue(Queue<E> items, int capacity, boolean fair) {
        if (capacity <= 0) throw new IllegalArgumentException();
        this.items = items;
        this.capacity = capacity;
        lock = new Guard(fair);
        notEmpty = lock.newCondition();
        notFull = lock.newCondition();
    }

    // The lock is held for these four. "Reversed" means at a deque's other end.

    private boolean enqueue(E element, boolean reversed) {
        Objects.requireNonNull(element);
        if (items.size() == capacity) return false;
        if (reversed) ((Deque<E>) items).offerFirst(element);
        else items.offer(element);
        notEmpty.signal();
        return true;
    }

    private E dequeue(boolean reversed) {
        if (!hasAvailable()) return null;
        notFull.signal();
        return reversed ? ((Deque<E>) items).pollLast() : items.poll();
    }

    boolean hasAvailable() {
        return !items.isEmpty();
    }

    /** Returns what is left of the timeout. */
    long awaitAvailable(long timeout) throws InterruptedException {
        return Timeouts.await(notEmpty, timeout);
    }

    final boolean insertNow(E element, boolean reversed) {
        lock.lock();
        try {
            return enqueue(element, reversed);
        } finally {
            lock.unlock();
        }
    }

    final E extractNow(boolean reversed) {
        lock.lock();
        try {
            return dequeue(reversed);
        } finally {
            lock.unlock();
        }
    }

    final boolean insert(E element, long timeout, boolean reversed) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!enqueue(element, reversed)) {
                if (timeout == 0) return false;
                timeout = Timeouts.await(notFull, timeout);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    final E extract(long timeout, boolean reversed) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!hasAvailable() && timeout != 0) timeout = awaitAvailable(timeout);
            return dequeue(reversed);
        } finally {
            if (!items.isEmpty()) notEmpty.signal(); // Someone must be watching a head that is not yet due.
            lock.unlock();
        }
    }

    boolean insert(E element, long timeout) throws InterruptedException {
        return insert(element, timeout, false);
    }

    final E extract(long timeout) throws InterruptedException {
        return extract(timeout, false);
    }

    public boolean offer(E element) {
        return insertNow(element, false);
    }

    public E poll() {
        return extractNow(false);
    }

    public E peek() {
        return lock.get(items::peek);
    }

    public int size() {
        return lock.get(items::size);
    }

    public int remainingCapacity() {
        return capacity - size();
    }

    public int drainTo(Collection<? super E> target, int limit) {
        return lock.get(() -> super.drainTo(target, limit));
    }

    private boolean shrink(Predicate<Queue<E>> removal) {
        return lock.get(() -> {
            notFull.signalAll();
            return removal.test(items);
        });
    }

    public boolean remove(Object element) {
        return shrink(queue -> queue.remove(element));
    }

    public boolean removeIf(Predicate<? super E> filter) {
        return shrink(queue -> queue.removeIf(filter));
    }

    public void clear() {
        shrink(queue -> {
            queue.clear();
            return true;
        });
    }

    public Object[] toArray() {
        return lock.get(items::toArray);
    }

    public Iterator<E> iterator() {
        return new SnapshotIterator<>(toArray(), this::remove);
    }
}
