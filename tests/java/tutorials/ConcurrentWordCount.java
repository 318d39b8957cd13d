import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;

/** Workers share a queue of lines and count into concurrent maps. */
public class ConcurrentWordCount {
    private static final String TEXT = """
        The owner takes the lock and the others wait
        The others spin and then the others park
        The owner leaves  and wakes one waiter
        """;

    public static void main(String[] args) throws InterruptedException {
        Queue<String> lines = new ConcurrentLinkedQueue<>();
        for (int copy = 0; copy < 100; copy++) {
            lines.addAll(List.of(TEXT.split("\n")));
        }
        ConcurrentMap<String, Integer> counts = new ConcurrentHashMap<>();
        Map<Integer, AtomicLong> byLength = new ConcurrentHashMap<>();
        Set<Character> initials = ConcurrentHashMap.newKeySet();
        Runnable worker = () -> {
            for (String line = lines.poll(); line != null; line = lines.poll()) {
                for (String word : line.toLowerCase().split("\\s+")) {
                    counts.merge(word, 1, Integer::sum);
                    byLength.computeIfAbsent(word.length(), length -> new AtomicLong()).incrementAndGet();
                    initials.add(word.charAt(0));
                }
            }
        };
        List<Thread> workers = List.of(new Thread(worker), new Thread(worker), new Thread(worker));
        workers.forEach(Thread::start);
        for (Thread thread : workers) {
            thread.join();
        }

        List<Map.Entry<String, Integer>> ranking = new ArrayList<>(counts.entrySet());
        ranking.sort(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));
        for (Map.Entry<String, Integer> entry : ranking.subList(0, 5)) {
            System.out.println(entry.getKey() + ": " + entry.getValue());
        }
        System.out.println("four letters: " + byLength.get(4));
        System.out.println("initials: " + new TreeSet<>(initials));
        System.out.println(counts.putIfAbsent("lock", 0) + " " + counts.getOrDefault("mutex", 0));
    }
}
