import java.util.HashMap;
import java.util.Map;

/** Cache: four threads share a synchronized least-recently-used cache, and load misses outside the lock. */
public class LruCache {
    static final int CAPACITY = 256;

    static final class Entry {
        final Integer key;
        final String value;
        Entry older = this, newer = this;

        Entry(Integer key, String value) {
            this.key = key;
            this.value = value;
        }

        void unlink() {
            older.newer = newer;
            newer.older = older;
        }

        void linkBefore(Entry head) {
            older = head.older;
            newer = head;
            older.newer = this;
            head.older = this;
        }
    }

    private final Map<Integer, Entry> entries = new HashMap<>();
    private final Entry head = new Entry(null, null);
    private long lookups;

    synchronized String get(Integer key) {
        lookups++;
        Entry entry = entries.get(key);
        if (entry == null) return null;
        entry.unlink();
        entry.linkBefore(head);
        return entry.value;
    }

    synchronized void put(Integer key, String value) {
        Entry entry = new Entry(key, value), replaced = entries.put(key, entry);
        if (replaced != null) replaced.unlink();
        entry.linkBefore(head);
        if (entries.size() > CAPACITY) entries.remove(head.newer.key).unlink();
    }

    public static void main(String[] args) throws Exception {
        LruCache cache = new LruCache();
        long ops = Harness.threads(4, (thread, n) -> {
            int pick = Harness.mix(n + thread * 7919), key = pick & (n % 10 == 0 ? 4095 : 127);
            String value = cache.get(key);
            if (value == null) cache.put(key, value = "row " + key);
            Harness.check(value.charAt(value.length() - 1) == '0' + key % 10, "value");
        });
        Harness.check(cache.lookups == ops && cache.entries.size() == CAPACITY, "lookups and size");
    }
}
