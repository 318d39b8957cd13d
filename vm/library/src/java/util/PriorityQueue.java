package java.util;

import java.io.Serializable;
import mbvm.internal.SnapshotIterator;

/** A binary heap with the least element at its head. */
public class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {
    private final ArrayList<E> heap = new ArrayList<>();
    private final Comparator<? super E> order;

    public PriorityQueue() {
        this(1, null);
    }

    public PriorityQueue(int capacity) {
        this(capacity, null);
    }

    public PriorityQueue(Comparator<? super E> order) {
        this(1, order);
    }

    public PriorityQueue(int capacity, Comparator<? super E> order) {
        if (capacity < 1) throw new IllegalArgumentException();
        this.order = order;
    }

    public PriorityQueue(Collection<? extends E> elements) {
        order = elements instanceof PriorityQueue queue ? queue.order
                : elements instanceof SortedSet set ? set.comparator() : null;
        for (E element : elements) heap.add(Objects.requireNonNull(element));
        for (int i = heap.size() / 2 - 1; i >= 0; i--) sink(i, heap.get(i));
    }

    public PriorityQueue(PriorityQueue<? extends E> elements) {
        this((Collection<? extends E>) elements);
    }

    private void rise(int index, E element) {
        while (index > 0 && Sorts.compare(order, element, heap.get((index - 1) / 2)) < 0) {
            heap.set(index, heap.get((index - 1) / 2));
            index = (index - 1) / 2;
        }
        heap.set(index, element);
    }

    /** Returns where the element came to rest. */
    private int sink(int index, E element) {
        for (int child; (child = 2 * index + 1) < heap.size(); index = child) {
            if (child + 1 < heap.size() && Sorts.compare(order, heap.get(child), heap.get(child + 1)) > 0) child++;
            if (Sorts.compare(order, element, heap.get(child)) <= 0) break;
            heap.set(index, heap.get(child));
        }
        heap.set(index, element);
        return index;
    }

    private E removeAt(int index) {
        E removed = heap.get(index), last = heap.remove(heap.size() - 1);
        if (index < heap.size() && sink(index, last) == index) rise(index, last);
        return removed;
    }

    public Comparator<? super E> comparator() {
        return order;
    }

    public int size() {
        return heap.size();
    }

    public boolean offer(E element) {
        Objects.requireNonNull(element);
        heap.add(order == null ? (E) (Comparable<?>) element : element);
        rise(heap.size() - 1, element);
        return true;
    }

    public E peek() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    public E poll() {
        return heap.isEmpty() ? null : removeAt(0);
    }

    public boolean remove(Object element) {
        int index = heap.indexOf(element);
        if (index >= 0) removeAt(index);
        return index >= 0;
    }

    public void clear() {
        heap.clear();
    }

    public Iterator<E> iterator() {
        return new SnapshotIterator<>(heap.toArray(), this::remove);
    }
}
