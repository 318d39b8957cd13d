package java.util;

import java.util.concurrent.ThreadLocalRandom;
import mbvm.internal.KeySet;

/** Algorithms on collections, and views of them. */
public final class Collections {
    private Collections() {}

    public static <T extends Comparable<? super T>> void sort(List<T> list) {
        list.sort(null);
    }

    public static <T> void sort(List<T> list, Comparator<? super T> order) {
        list.sort(order);
    }

    public static <T> int binarySearch(List<? extends Comparable<? super T>> list, T key) {
        return binarySearch(list, key, null);
    }

    public static <T> int binarySearch(List<? extends T> list, T key, Comparator<? super T> order) {
        return Sorts.search(list.size(), i -> Sorts.compare(order, list.get(i), key));
    }

    public static <T> void swap(List<T> list, int i, int j) {
        list.set(i, list.set(j, list.get(i)));
    }

    public static <T> void reverse(List<T> list) {
        List<T> copy = new ArrayList<>(list);
        ListIterator<T> cursor = list.listIterator(copy.size());
        for (T element : copy) {
            cursor.previous();
            cursor.set(element);
        }
    }

    public static void shuffle(List<?> list) {
        shuffle(list, ThreadLocalRandom.current());
    }

    public static void shuffle(List<?> list, Random random) {
        for (int i = list.size(); i > 1; i--) swap(list, i - 1, random.nextInt(i));
    }

    public static <T> void fill(List<T> list, T value) {
        list.replaceAll(old -> value);
    }

    public static <T> boolean addAll(Collection<? super T> collection, T... elements) {
        boolean changed = false;
        for (T element : elements) changed |= collection.add(element);
        return changed;
    }

    public static int frequency(Collection<?> collection, Object wanted) {
        int count = 0;
        for (Object element : collection) count += Objects.equals(wanted, element) ? 1 : 0;
        return count;
    }

    public static boolean disjoint(Collection<?> a, Collection<?> b) {
        for (Object element : a) {
            if (b.contains(element)) return false;
        }
        return true;
    }

    public static <T> T min(Collection<? extends T> collection) {
        return min(collection, null);
    }

    public static <T> T min(Collection<? extends T> collection, Comparator<? super T> order) {
        Iterator<? extends T> cursor = collection.iterator();
        T least = cursor.next();
        while (cursor.hasNext()) {
            T element = cursor.next();
            if (Sorts.compare(order, element, least) < 0) least = element;
        }
        return least;
    }

    public static <T> T max(Collection<? extends T> collection) {
        return max(collection, null);
    }

    public static <T> T max(Collection<? extends T> collection, Comparator<? super T> order) {
        return min(collection, reverseOrder(order));
    }

    public static <T> Comparator<T> reverseOrder() {
        return reverseOrder(null);
    }

    public static <T> Comparator<T> reverseOrder(Comparator<T> order) {
        return (a, b) -> Sorts.compare(order, b, a);
    }

    public static <T> ArrayList<T> list(Enumeration<T> elements) {
        ArrayList<T> list = new ArrayList<>();
        while (elements.hasMoreElements()) list.add(elements.nextElement());
        return list;
    }

    public static <T> List<T> emptyList() {
        return List.of();
    }

    public static <T> Set<T> emptySet() {
        return Set.of();
    }

    public static <K, V> Map<K, V> emptyMap() {
        return Map.of();
    }

    public static <T> Iterator<T> emptyIterator() {
        return List.<T>of().iterator();
    }

    public static <T> List<T> singletonList(T element) {
        return nCopies(1, element);
    }

    public static <T> Set<T> singleton(T element) {
        return unmodifiableSet(new HashSet<>(singletonList(element)));
    }

    public static <K, V> Map<K, V> singletonMap(K key, V value) {
        Map<K, V> map = new HashMap<>();
        map.put(key, value);
        return unmodifiableMap(map);
    }

    public static <T> List<T> nCopies(int count, T element) {
        if (count < 0) throw new IllegalArgumentException("List length = " + count);
        T[] copies = (T[]) new Object[count];
        Arrays.fill(copies, element);
        return unmodifiableList(new FixedList<>(copies));
    }

    public static <T> Set<T> newSetFromMap(Map<T, Boolean> map) {
        if (!map.isEmpty()) throw new IllegalArgumentException("Map is non-empty");
        return new KeySet<>(map, Boolean.TRUE);
    }

    public static <T> Collection<T> unmodifiableCollection(Collection<? extends T> collection) {
        return new Unmodifiable.OfCollection<>(collection);
    }

    public static <T> List<T> unmodifiableList(List<? extends T> list) {
        return new Unmodifiable.OfList<>(list);
    }

    public static <T> Set<T> unmodifiableSet(Set<? extends T> set) {
        return new Unmodifiable.OfSet<>(set);
    }

    public static <K, V> Map<K, V> unmodifiableMap(Map<? extends K, ? extends V> map) {
        return new Unmodifiable.OfMap<>(map);
    }

    public static <T> Collection<T> synchronizedCollection(Collection<T> collection) {
        return new Synchronized.OfCollection<>(collection, null);
    }

    public static <T> List<T> synchronizedList(List<T> list) {
        return new Synchronized.OfList<>(list, null);
    }

    public static <T> Set<T> synchronizedSet(Set<T> set) {
        return new Synchronized.OfSet<>(set, null);
    }

    public static <K, V> Map<K, V> synchronizedMap(Map<K, V> map) {
        return new SynchronizedMap<>(map);
    }
}
