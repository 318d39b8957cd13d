package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;

/** Like {@link LongAdder}, for any associative and commutative function. */
public class LongAccumulator extends StripedLong {
    private final LongBinaryOperator function;

    public LongAccumulator(LongBinaryOperator function, long identity) {
        super(identity);
        this.function = function;
    }

    final long combine(long a, long b) {
        return function.applyAsLong(a, b);
    }

    public void accumulate(long operand) {
        include(operand);
    }

    public long get() {
        return total(false);
    }

    public long getThenReset() {
        return total(true);
    }
}
