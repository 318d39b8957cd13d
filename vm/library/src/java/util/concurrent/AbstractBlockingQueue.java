package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Objects;

/** A blocking queue built on one timed insertion and one timed removal. */
abstract class AbstractBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {
    abstract boolean insert(E element, long timeout) throws InterruptedException;

    /** Null if the time ran out. */
    abstract E extract(long timeout) throws InterruptedException;

    public void put(E element) throws InterruptedException {
        insert(element, Timeouts.NONE);
    }

    public boolean offer(E element, long timeout, TimeUnit unit) throws InterruptedException {
        return insert(element, Timeouts.of(timeout, unit));
    }

    public E take() throws InterruptedException {
        return extract(Timeouts.NONE);
    }

    public E poll(long timeout, TimeUnit unit) throws InterruptedException {
        return extract(Timeouts.of(timeout, unit));
    }

    public int drainTo(Collection<? super E> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    public int drainTo(Collection<? super E> target, int limit) {
        if (Objects.requireNonNull(target) == this) throw new IllegalArgumentException();
        int count = 0;
        for (E element; count < limit && (element = poll()) != null; count++) target.add(element);
        return count;
    }
}
