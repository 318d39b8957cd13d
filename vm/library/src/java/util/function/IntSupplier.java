package java.util.function;

/** A source of {@code int} values. */
public interface IntSupplier {
    int getAsInt();
}
