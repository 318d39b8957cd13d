package java.util.function;

import java.util.Objects;

/** A function from {@code long} to {@code long}. */
public interface LongUnaryOperator {
    long applyAsLong(long value);

    default LongUnaryOperator andThen(LongUnaryOperator after) {
        Objects.requireNonNull(after);
        return value -> after.applyAsLong(applyAsLong(value));
    }

    default LongUnaryOperator compose(LongUnaryOperator before) {
        return before.andThen(this);
    }

    static LongUnaryOperator identity() {
        return value -> value;
    }
}
