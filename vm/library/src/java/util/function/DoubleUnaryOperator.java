package java.util.function;

import java.util.Objects;

/** A function from {@code double} to {@code double}. */
public interface DoubleUnaryOperator {
    double applyAsDouble(double value);

    default DoubleUnaryOperator andThen(DoubleUnaryOperator after) {
        Objects.requireNonNull(after);
        return value -> after.applyAsDouble(applyAsDouble(value));
    }

    default DoubleUnaryOperator compose(DoubleUnaryOperator before) {
        return before.andThen(this);
    }

    static DoubleUnaryOperator identity() {
        return value -> value;
    }
}
