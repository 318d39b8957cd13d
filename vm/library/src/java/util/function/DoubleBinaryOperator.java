package java.util.function;

/** A function from two {@code double} values to a third. */
public interface DoubleBinaryOperator {
    double applyAsDouble(double left, double right);
}
