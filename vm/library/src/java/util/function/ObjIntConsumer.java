package java.util.function;

/** An action on an object and one {@code int}. */
public interface ObjIntConsumer<T> {
    void accept(T first, int second);
}
