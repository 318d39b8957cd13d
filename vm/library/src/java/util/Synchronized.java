package java.util;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Views that hold a lock around each operation. Iteration is the caller's to lock. */
final class Synchronized {
    private Synchronized() {}

    static class OfCollection<E> implements Collection<E> {
        final Collection<E> inner;
        final Object lock;

        /** A null lock stands for the view itself. */
        OfCollection(Collection<E> inner, Object lock) {
            this.inner = Objects.requireNonNull(inner);
            this.lock = lock == null ? this : lock;
        }

        public Iterator<E> iterator() {
            return inner.iterator();
        }

        public int size() {
            synchronized (lock) {
                return inner.size();
            }
        }

        public boolean isEmpty() {
            synchronized (lock) {
                return inner.isEmpty();
            }
        }

        public boolean contains(Object element) {
            synchronized (lock) {
                return inner.contains(element);
            }
        }

        public boolean containsAll(Collection<?> elements) {
            synchronized (lock) {
                return inner.containsAll(elements);
            }
        }

        public boolean add(E element) {
            synchronized (lock) {
                return inner.add(element);
            }
        }

        public boolean addAll(Collection<? extends E> elements) {
            synchronized (lock) {
                return inner.addAll(elements);
            }
        }

        public boolean remove(Object element) {
            synchronized (lock) {
                return inner.remove(element);
            }
        }

        public boolean removeAll(Collection<?> elements) {
            synchronized (lock) {
                return inner.removeAll(elements);
            }
        }

        public boolean retainAll(Collection<?> elements) {
            synchronized (lock) {
                return inner.retainAll(elements);
            }
        }

        public boolean removeIf(Predicate<? super E> filter) {
            synchronized (lock) {
                return inner.removeIf(filter);
            }
        }

        public void clear() {
            synchronized (lock) {
                inner.clear();
            }
        }

        public void forEach(Consumer<? super E> action) {
            synchronized (lock) {
                inner.forEach(action);
            }
        }

        public Object[] toArray() {
            synchronized (lock) {
                return inner.toArray();
            }
        }

        public <T> T[] toArray(T[] array) {
            synchronized (lock) {
                return inner.toArray(array);
            }
        }

        public String toString() {
            synchronized (lock) {
                return inner.toString();
            }
        }
    }

    /** Lists and sets are equal by content; other collections are not. */
    static class ByContent<E> extends OfCollection<E> {
        ByContent(Collection<E> inner, Object lock) {
            super(inner, lock);
        }

        public boolean equals(Object other) {
            synchronized (lock) {
                return inner.equals(other);
            }
        }

        public int hashCode() {
            synchronized (lock) {
                return inner.hashCode();
            }
        }
    }

    static final class OfSet<E> extends ByContent<E> implements Set<E> {
        OfSet(Set<E> inner, Object lock) {
            super(inner, lock);
        }
    }

    static final class OfList<E> extends ByContent<E> implements List<E> {
        private final List<E> list;

        OfList(List<E> inner, Object lock) {
            super(inner, lock);
            list = inner;
        }

        public ListIterator<E> listIterator() {
            return list.listIterator();
        }

        public ListIterator<E> listIterator(int index) {
            return list.listIterator(index);
        }

        public List<E> subList(int from, int to) {
            synchronized (lock) {
                return new OfList<>(list.subList(from, to), lock);
            }
        }

        public E get(int index) {
            synchronized (lock) {
                return list.get(index);
            }
        }

        public E set(int index, E element) {
            synchronized (lock) {
                return list.set(index, element);
            }
        }

        public void add(int index, E element) {
            synchronized (lock) {
                list.add(index, element);
            }
        }

        public boolean addAll(int index, Collection<? extends E> elements) {
            synchronized (lock) {
                return list.addAll(index, elements);
            }
        }

        public E remove(int index) {
            synchronized (lock) {
                return list.remove(index);
            }
        }

        public int indexOf(Object element) {
            synchronized (lock) {
                return list.indexOf(element);
            }
        }

        public int lastIndexOf(Object element) {
            synchronized (lock) {
                return list.lastIndexOf(element);
            }
        }

        public void replaceAll(UnaryOperator<E> operator) {
            synchronized (lock) {
                list.replaceAll(operator);
            }
        }

        public void sort(Comparator<? super E> order) {
            synchronized (lock) {
                list.sort(order);
            }
        }
    }
}
