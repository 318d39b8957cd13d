package mbvm.internal;

import java.util.Iterator;
import java.util.function.Function;

/** Applies a function to each element of another iterator. */
public final class MappedIterator<S, T> implements Iterator<T> {
    private final Iterator<? extends S> source;
    private final Function<S, T> function;

    public MappedIterator(Iterator<? extends S> source, Function<S, T> function) {
        this.source = source;
        this.function = function;
    }

    public boolean hasNext() {
        return source.hasNext();
    }

    public T next() {
        return function.apply(source.next());
    }

    public void remove() {
        source.remove();
    }
}
