package java.util.function;

/** A function to {@code int}. */
public interface ToIntFunction<T> {
    int applyAsInt(T value);
}
