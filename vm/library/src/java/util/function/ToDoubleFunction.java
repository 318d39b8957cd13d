package java.util.function;

/** A function to {@code double}. */
public interface ToDoubleFunction<T> {
    double applyAsDouble(T value);
}
