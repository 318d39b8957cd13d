package java.util.function;

/** A source of values. */
public interface Supplier<T> {
    T get();
}
