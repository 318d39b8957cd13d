package java.util.function;

/** A function from two {@code int} values to a third. */
public interface IntBinaryOperator {
    int applyAsInt(int left, int right);
}
