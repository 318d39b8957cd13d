package java.lang;

import java.util.Iterator;
import java.util.function.Consumer;

/** Something that a {@code for} loop can traverse. */
public interface Iterable<T> {
    Iterator<T> iterator();

    default void forEach(Consumer<? super T> action) {
        for (T element : this) action.accept(element);
    }
}
