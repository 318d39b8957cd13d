package java.util.function;

/** A function from {@code long} to {@code int}. */
public interface LongToIntFunction {
    int applyAsInt(long value);
}
