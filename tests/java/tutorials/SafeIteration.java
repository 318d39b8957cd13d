import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.List;
import java.util.Vector;
import java.util.concurrent.CopyOnWriteArrayList;

/** A synchronized collection is not safe to iterate, or to check and then change, without a lock. */
public class SafeIteration {
    static void addWhileIterating(String kind, List<String> list) throws InterruptedException {
        list.addAll(Arrays.asList("a", "b"));
        Iterator<String> iterator = list.iterator();
        Thread writer = new Thread(() -> list.add("c"));
        writer.start();
        writer.join();
        try {
            StringBuffer seen = new StringBuffer();
            iterator.forEachRemaining(seen::append);
            System.out.println(kind + " saw " + seen + " of " + list);
        } catch (ConcurrentModificationException e) {
            System.out.println(kind + " threw " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws InterruptedException {
        addWhileIterating("Vector", new Vector<>());
        addWhileIterating("synchronizedList", Collections.synchronizedList(new ArrayList<>()));
        addWhileIterating("CopyOnWriteArrayList", new CopyOnWriteArrayList<>());

        Vector<Integer> unique = new Vector<>();
        Hashtable<String, Integer> visits = new Hashtable<>();
        Runnable addIfAbsent = () -> {
            for (int i = 0; i < 1000; i++) {
                synchronized (unique) {
                    if (!unique.contains(i % 10)) {
                        unique.addElement(i % 10);
                    }
                }
                visits.compute("all", (key, count) -> count == null ? 1 : count + 1);
            }
        };
        Thread other = new Thread(addIfAbsent);
        other.start();
        addIfAbsent.run();
        other.join();
        unique.removeIf(n -> n % 3 == 0);
        System.out.println(unique + ", last " + unique.lastElement() + ", " + visits);
    }
}
