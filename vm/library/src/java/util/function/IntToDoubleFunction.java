package java.util.function;

/** A function from {@code int} to {@code double}. */
public interface IntToDoubleFunction {
    double applyAsDouble(int value);
}
