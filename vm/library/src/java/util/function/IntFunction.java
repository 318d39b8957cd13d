package java.util.function;

/** A function of one {@code int}. */
public interface IntFunction<R> {
    R apply(int value);
}
