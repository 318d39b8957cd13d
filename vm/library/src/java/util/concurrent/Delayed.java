package java.util.concurrent;

/** Something that becomes due. */
public interface Delayed extends Comparable<Delayed> {
    long getDelay(TimeUnit unit);
}
