package java.util.function;

/** A function from two {@code long} values to a third. */
public interface LongBinaryOperator {
    long applyAsLong(long left, long right);
}
