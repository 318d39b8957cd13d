package java.util.concurrent;

import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;

/** A queue with no room: each insertion meets a removal. */
public class SynchronousQueue<E> extends AbstractBlockingQueue<E> {
    private final Rendezvous place = new Rendezvous();

    public SynchronousQueue() {}

    public SynchronousQueue(boolean fair) {}

    final boolean insert(E element, long timeout) throws InterruptedException {
        return place.meet(Rendezvous.Role.GIVER, Objects.requireNonNull(element), timeout) != Rendezvous.NOBODY;
    }

    final E extract(long timeout) throws InterruptedException {
        return orNull(place.meet(Rendezvous.Role.TAKER, null, timeout));
    }

    public boolean offer(E element) {
        return place.meetNow(Rendezvous.Role.GIVER, Objects.requireNonNull(element)) != Rendezvous.NOBODY;
    }

    public E poll() {
        return orNull(place.meetNow(Rendezvous.Role.TAKER, null));
    }

    private E orNull(Object received) {
        return received == Rendezvous.NOBODY ? null : (E) received;
    }

    public E peek() {
        return null;
    }

    public int size() {
        return 0;
    }

    public int remainingCapacity() {
        return 0;
    }

    public void clear() {}

    public Iterator<E> iterator() {
        return Collections.emptyIterator();
    }
}
