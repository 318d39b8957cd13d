package java.util.function;

import java.util.Objects;

/** A function from {@code int} to {@code int}. */
public interface IntUnaryOperator {
    int applyAsInt(int value);

    default IntUnaryOperator andThen(IntUnaryOperator after) {
        Objects.requireNonNull(after);
        return value -> after.applyAsInt(applyAsInt(value));
    }

    default IntUnaryOperator compose(IntUnaryOperator before) {
        return before.andThen(this);
    }

    static IntUnaryOperator identity() {
        return value -> value;
    }
}
