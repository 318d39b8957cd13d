package java.util.function;

/** A source of {@code double} values. */
public interface DoubleSupplier {
    double getAsDouble();
}
