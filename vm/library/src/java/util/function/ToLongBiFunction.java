package java.util.function;

/** A function of two arguments to {@code long}. */
public interface ToLongBiFunction<T, U> {
    long applyAsLong(T first, U second);
}
