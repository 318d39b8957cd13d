package java.util.concurrent;

import java.util.PriorityQueue;

/** A blocking queue that gives out each element only once it is due. */
public class DelayQueue<E extends Delayed> extends OrderedQueue<E> {
    public DelayQueue() {
        super(new PriorityQueue<>());
    }

    final boolean hasAvailable() {
        return !items.isEmpty() && items.peek().getDelay(TimeUnit.NANOSECONDS) <= 0;
    }

    final long awaitAvailable(long timeout) throws InterruptedException {
        if (items.isEmpty()) return super.awaitAvailable(timeout);
        long delay = Math.max(items.peek().getDelay(TimeUnit.NANOSECONDS), 0);
        if (timeout != Timeouts.NONE && timeout <= delay) return super.awaitAvailable(timeout);
        long waited = delay - notEmpty.awaitNanos(delay);
        return timeout == Timeouts.NONE ? timeout : Math.max(timeout - waited, 0);
    }

    // Programs link to these with Delayed in place of Object.

    public boolean add(E element) {
        return super.add(element);
    }

    public boolean offer(E element) {
        return super.offer(element);
    }

    public boolean offer(E element, long timeout, TimeUnit unit) {
        return offer(element);
    }

    public void put(E element) {
        offer(element);
    }

    public E take() throws InterruptedException {
        return super.take();
    }

    public E poll() {
        return super.poll();
    }

    public E poll(long timeout, TimeUnit unit) throws InterruptedException {
        return super.poll(timeout, unit);
    }

    public E peek() {
        return super.peek();
    }

    public E remove() {
        return super.remove();
    }
}
