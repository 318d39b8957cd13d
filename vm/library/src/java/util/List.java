package java.util;

import java.util.function.UnaryOperator;

/** A sequence with access by index. */
public interface List<E> extends Collection<E> {
    E get(int index);

    E set(int index, E element);

    void add(int index, E element);

    boolean addAll(int index, Collection<? extends E> elements);

    E remove(int index);

    int indexOf(Object element);

    int lastIndexOf(Object element);

    ListIterator<E> listIterator();

    ListIterator<E> listIterator(int index);

    List<E> subList(int from, int to);

    default void addFirst(E element) {
        add(0, element);
    }

    default void addLast(E element) {
        add(element);
    }

    default E getFirst() {
        return get(checkEnd(0));
    }

    default E getLast() {
        return get(checkEnd(size() - 1));
    }

    default E removeFirst() {
        return remove(checkEnd(0));
    }

    default E removeLast() {
        return remove(checkEnd(size() - 1));
    }

    private int checkEnd(int index) {
        if (isEmpty()) throw new NoSuchElementException();
        return index;
    }

    default void replaceAll(UnaryOperator<E> operator) {
        for (ListIterator<E> cursor = listIterator(); cursor.hasNext(); ) cursor.set(operator.apply(cursor.next()));
    }

    default void sort(Comparator<? super E> order) {
        E[] sorted = (E[]) toArray();
        Arrays.sort(sorted, order);
        ListIterator<E> cursor = listIterator();
        for (E element : sorted) {
            cursor.next();
            cursor.set(element);
        }
    }

    static <E> List<E> copyOf(Collection<? extends E> elements) {
        return of((E[]) elements.toArray());
    }

    static <E> List<E> of(E... elements) {
        Object[] copy = new Object[elements.length];
        for (int i = 0; i < copy.length; i++) copy[i] = Objects.requireNonNull(elements[i]);
        return new Unmodifiable.OfList<>(new FixedList<>((E[]) copy));
    }

    static <E> List<E> of() {
        return of((E[]) new Object[] {});
    }

    static <E> List<E> of(E a) {
        return of((E[]) new Object[] {a});
    }

    static <E> List<E> of(E a, E b) {
        return of((E[]) new Object[] {a, b});
    }

    static <E> List<E> of(E a, E b, E c) {
        return of((E[]) new Object[] {a, b, c});
    }

    static <E> List<E> of(E a, E b, E c, E d) {
        return of((E[]) new Object[] {a, b, c, d});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e) {
        return of((E[]) new Object[] {a, b, c, d, e});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f) {
        return of((E[]) new Object[] {a, b, c, d, e, f});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i});
    }

    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i, j});
    }
}
