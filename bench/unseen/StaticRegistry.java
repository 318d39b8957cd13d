import java.util.HashMap;
import java.util.Map;

/** Static synchronized methods: a lazy singleton, an id generator and a registry, set up by one thread and used by another. */
public class StaticRegistry {
    static final class Settings {
        private static Settings instance;
        int retries = 3;

        static synchronized Settings get() {
            if (instance == null) instance = new Settings();
            return instance;
        }
    }

    static final class Ids {
        private static long last;

        static synchronized long next() {
            return ++last;
        }
    }

    static final String[] NAMES = {"mail", "search", "billing", "audit"};
    private static final Map<String, int[]> calls = new HashMap<>();

    static synchronized void register(String service) {
        calls.put(service, new int[1]);
    }

    static synchronized void charge(String service) {
        calls.get(service)[0] += Settings.get().retries;
    }

    static synchronized long drain() {
        long sum = 0;
        for (int[] count : calls.values()) {
            sum += count[0];
            count[0] = 0;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread setUp = new Thread(() -> {
            for (String name : NAMES) register(name);
            Harness.sink = Ids.next() + Settings.get().retries;
        });
        setUp.start();
        setUp.join();
        Harness.batches(ops -> {
            long first = Ids.next();
            for (int i = 0; i < ops; i++) charge(NAMES[Harness.mix((int) Ids.next()) & 3]);
            Harness.check(Ids.next() == first + ops + 1 && drain() == 3L * ops, "ids and charges");
        });
    }
}
