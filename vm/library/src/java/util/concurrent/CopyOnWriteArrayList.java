package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A list that every change replaces with a copy, so that readers need no lock and iterators see a snapshot. */
public class CopyOnWriteArrayList<E> extends AbstractList<E> implements RandomAccess, Serializable {
    private final Object writeLock = new Object();

    /** Never changed once it is here. */
    private volatile ArrayList<E> current;

    public CopyOnWriteArrayList() {
        current = new ArrayList<>();
    }

    public CopyOnWriteArrayList(Collection<? extends E> elements) {
        current = new ArrayList<>(elements);
    }

    public CopyOnWriteArrayList(E[] elements) {
        this(Arrays.asList(elements));
    }

    private <R> R change(Function<ArrayList<E>, R> edit) {
        synchronized (writeLock) {
            ArrayList<E> copy = new ArrayList<>(current.size() + 1);
            copy.addAll(current);
            R result = edit.apply(copy);
            current = copy;
            return result;
        }
    }

    private void apply(Consumer<ArrayList<E>> edit) {
        change(list -> {
            edit.accept(list);
            return null;
        });
    }

    public int size() {
        return current.size();
    }

    public E get(int index) {
        ArrayList<E> list = current;
        if (index >= 0 && index < list.size()) return list.get(index);
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + list.size());
    }

    public int lastIndexOf(Object element) {
        return current.lastIndexOf(element);
    }

    public Object[] toArray() {
        return current.toArray();
    }

    public ListIterator<E> listIterator(int index) {
        return Collections.unmodifiableList(current).listIterator(index);
    }

    public E set(int index, E element) {
        return change(list -> list.set(index, element));
    }

    public boolean add(E element) {
        return change(list -> list.add(element));
    }

    public void add(int index, E element) {
        apply(list -> list.add(index, element));
    }

    public boolean addIfAbsent(E element) {
        return !contains(element) && change(list -> !list.contains(element) && list.add(element));
    }

    public boolean addAll(Collection<? extends E> elements) {
        return change(list -> list.addAll(elements));
    }

    public boolean addAll(int index, Collection<? extends E> elements) {
        return change(list -> list.addAll(index, elements));
    }

    public E remove(int index) {
        return change(list -> list.remove(index));
    }

    public E removeLast() {
        return change(List::removeLast);
    }

    public boolean remove(Object element) {
        return change(list -> list.remove(element));
    }

    public boolean removeIf(Predicate<? super E> filter) {
        return change(list -> list.removeIf(filter));
    }

    protected void removeRange(int from, int to) {
        apply(list -> list.subList(from, to).clear());
    }

    public void clear() {
        apply(List::clear);
    }

    public void replaceAll(UnaryOperator<E> operator) {
        apply(list -> list.replaceAll(operator));
    }

    public void sort(Comparator<? super E> order) {
        apply(list -> list.sort(order));
    }
}
