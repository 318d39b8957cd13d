package java.util.function;

/** An action on an object and one {@code double}. */
public interface ObjDoubleConsumer<T> {
    void accept(T first, double second);
}
