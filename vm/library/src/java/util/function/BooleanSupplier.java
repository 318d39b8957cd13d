package java.util.function;

/** A source of {@code boolean} values. */
public interface BooleanSupplier {
    boolean getAsBoolean();
}
