package java.util.concurrent;

/** A place where two threads swap values. */
public class Exchanger<V> {
    private final Rendezvous place = new Rendezvous();

    public V exchange(V value) throws InterruptedException {
        return (V) place.meet(Rendezvous.Role.EITHER, value, Timeouts.NONE);
    }

    public V exchange(V value, long timeout, TimeUnit unit) throws InterruptedException, TimeoutException {
        Object received = place.meet(Rendezvous.Role.EITHER, value, Timeouts.of(timeout, unit));
        if (received == Rendezvous.NOBODY) throw new TimeoutException();
        return (V) received;
    }
}
