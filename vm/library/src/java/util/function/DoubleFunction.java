package java.util.function;

/** A function of one {@code double}. */
public interface DoubleFunction<R> {
    R apply(double value);
}
