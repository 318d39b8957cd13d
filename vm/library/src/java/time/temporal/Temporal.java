package java.time.temporal;

/** A point in time. {@link java.time.Instant} is the only kind. */
public interface Temporal {}
