package java.util;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import mbvm.internal.EntrySet;
import mbvm.internal.MappedIterator;

/** Read-only views. Every change is refused, even one that would have changed nothing. */
final class Unmodifiable {
    private Unmodifiable() {}

    static class OfCollection<E> extends AbstractCollection<E> {
        final Collection<? extends E> inner;

        OfCollection(Collection<? extends E> inner) {
            this.inner = Objects.requireNonNull(inner);
        }

        public int size() {
            return inner.size();
        }

        public boolean contains(Object element) {
            return inner.contains(element);
        }

        public Object[] toArray() {
            return inner.toArray();
        }

        public Iterator<E> iterator() {
            Iterator<? extends E> cursor = inner.iterator();
            return new Iterator<>() {
                public boolean hasNext() {
                    return cursor.hasNext();
                }

                public E next() {
                    return cursor.next();
                }
            };
        }

        public boolean addAll(Collection<? extends E> elements) {
            throw new UnsupportedOperationException();
        }

        public boolean remove(Object element) {
            throw new UnsupportedOperationException();
        }

        public boolean removeIf(Predicate<? super E> filter) {
            throw new UnsupportedOperationException();
        }
    }

    /** Lists and sets are equal by content; other collections are not. */
    static class ByContent<E> extends OfCollection<E> {
        ByContent(Collection<? extends E> inner) {
            super(inner);
        }

        public boolean equals(Object other) {
            return other == this || inner.equals(other);
        }

        public int hashCode() {
            return inner.hashCode();
        }
    }

    static final class OfSet<E> extends ByContent<E> implements Set<E> {
        OfSet(Set<? extends E> inner) {
            super(inner);
        }
    }

    static final class OfList<E> extends ByContent<E> implements List<E> {
        private final List<? extends E> list;

        OfList(List<? extends E> inner) {
            super(inner);
            list = inner;
        }

        public E get(int index) {
            return list.get(index);
        }

        public int indexOf(Object element) {
            return list.indexOf(element);
        }

        public int lastIndexOf(Object element) {
            return list.lastIndexOf(element);
        }

        public List<E> subList(int from, int to) {
            return new OfList<>(list.subList(from, to));
        }

        public ListIterator<E> listIterator() {
            return listIterator(0);
        }

        public ListIterator<E> listIterator(int index) {
            return new AbstractList<E>() {
                public int size() {
                    return list.size();
                }

                public E get(int at) {
                    return list.get(at);
                }
            }.listIterator(index);
        }

        public E set(int index, E element) {
            throw new UnsupportedOperationException();
        }

        public void add(int index, E element) {
            throw new UnsupportedOperationException();
        }

        public boolean addAll(int index, Collection<? extends E> elements) {
            throw new UnsupportedOperationException();
        }

        public E remove(int index) {
            throw new UnsupportedOperationException();
        }

        public void replaceAll(UnaryOperator<E> operator) {
            throw new UnsupportedOperationException();
        }

        public void sort(Comparator<? super E> order) {
            throw new UnsupportedOperationException();
        }
    }

    static final class OfMap<K, V> extends AbstractMap<K, V> {
        private final Map<K, V> inner;

        OfMap(Map<? extends K, ? extends V> inner) {
            this.inner = (Map<K, V>) Objects.requireNonNull(inner);
        }

        public int size() {
            return inner.size();
        }

        public V get(Object key) {
            return inner.get(key);
        }

        public boolean containsKey(Object key) {
            return inner.containsKey(key);
        }

        public Set<Entry<K, V>> entrySet() {
            Iterable<Entry<K, V>> entries = () -> new MappedIterator<>(inner.entrySet().iterator(), this::readOnly);
            return new OfSet<>(new EntrySet<>(this, entries));
        }

        private Entry<K, V> readOnly(Entry<K, V> entry) {
            return new SimpleImmutableEntry<>(entry);
        }

        public V remove(Object key) {
            throw new UnsupportedOperationException();
        }

        public V putIfAbsent(K key, V value) {
            throw new UnsupportedOperationException();
        }

        public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
            throw new UnsupportedOperationException();
        }
    }
}
