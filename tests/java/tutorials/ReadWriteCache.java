import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** Many readers or one writer: each value is computed once. */
public class ReadWriteCache<K, V> {
    private final Map<K, V> values = new HashMap<>();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private int computed;

    Optional<V> peek(K key) {
        lock.readLock().lock();
        try {
            return Optional.ofNullable(values.get(key));
        } finally {
            lock.readLock().unlock();
        }
    }

    V get(K key, Function<K, V> compute) {
        return peek(key).orElseGet(() -> {
            lock.writeLock().lock();
            try {
                if (!values.containsKey(key)) {
                    values.put(key, compute.apply(key));
                    computed++;
                }
                return values.get(key);
            } finally {
                lock.writeLock().unlock();
            }
        });
    }

    public static void main(String[] args) throws InterruptedException {
        ReadWriteCache<Integer, String> cache = new ReadWriteCache<>();
        Thread[] readers = new Thread[4];
        for (int t = 0; t < readers.length; t++) {
            readers[t] = new Thread(() -> {
                for (int i = 0; i < 3000; i++) {
                    cache.get(i % 6 * 50, Integer::toBinaryString);
                }
            });
            readers[t].start();
        }
        for (Thread reader : readers) {
            reader.join();
        }
        System.out.println(new TreeMap<>(cache.values));
        System.out.println("computed " + cache.computed + " times");
        System.out.println(cache.peek(50).map(String::length).orElse(-1) + " " + cache.peek(7));

        cache.lock.readLock().lock();
        System.out.println("a reader can upgrade: " + cache.lock.writeLock().tryLock());
        cache.lock.readLock().unlock();
        cache.lock.writeLock().lock();
        System.out.println("a writer can downgrade: " + cache.lock.readLock().tryLock());
    }
}
