package java.util.function;

/** An action on an object and one {@code long}. */
public interface ObjLongConsumer<T> {
    void accept(T first, long second);
}
