package java.util.function;

/** A function to {@code long}. */
public interface ToLongFunction<T> {
    long applyAsLong(T value);
}
