package java.util.function;

/** A function of one {@code long}. */
public interface LongFunction<R> {
    R apply(long value);
}
