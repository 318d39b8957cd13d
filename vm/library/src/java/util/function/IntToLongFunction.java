package java.util.function;

/** A function from {@code int} to {@code long}. */
public interface IntToLongFunction {
    long applyAsLong(int value);
}
