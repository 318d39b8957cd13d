package java.util.function;

/** A source of {@code long} values. */
public interface LongSupplier {
    long getAsLong();
}
