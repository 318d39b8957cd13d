package mbvm.internal;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;

/** Traverses a copy of a collection, and passes removals on to the original. */
public final class SnapshotIterator<E> implements Iterator<E> {
    private final Object[] elements;
    private final Consumer<E> remover;
    private int position;
    private boolean removable;

    public SnapshotIterator(Object[] elements, Consumer<E> remover) {
        this.elements = elements;
        this.remover = remover;
    }

    public boolean hasNext() {
        return position < elements.length;
    }

    public E next() {
        if (!hasNext()) throw new NoSuchElementException();
        removable = true;
        return (E) elements[position++];
    }

    public void remove() {
        if (!removable) throw new IllegalStateException();
        removable = false;
        remover.accept((E) elements[position - 1]);
    }
}
