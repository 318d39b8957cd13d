package java.util;

import java.util.function.IntFunction;
import java.util.function.Predicate;

/** A group of elements. */
public interface Collection<E> extends Iterable<E> {
    int size();

    boolean isEmpty();

    boolean contains(Object element);

    boolean containsAll(Collection<?> elements);

    boolean add(E element);

    boolean addAll(Collection<? extends E> elements);

    boolean remove(Object element);

    boolean removeAll(Collection<?> elements);

    boolean retainAll(Collection<?> elements);

    void clear();

    Object[] toArray();

    <T> T[] toArray(T[] array);

    default <T> T[] toArray(IntFunction<T[]> generator) {
        return toArray(generator.apply(0));
    }

    default boolean removeIf(Predicate<? super E> filter) {
        boolean changed = false;
        for (Iterator<E> cursor = iterator(); cursor.hasNext(); ) {
            if (filter.test(cursor.next())) {
                cursor.remove();
                changed = true;
            }
        }
        return changed;
    }
}
