import java.util.*;
import java.util.concurrent.*;

/** The same random operations on every map, with each result and the iteration order folded into a digest. */
public class Maps {
    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static Object step(Map<Integer, Integer> map, int operation, int key, int value) {
        return switch (operation) {
            case 0, 1, 2 -> map.put(key, value);
            case 3 -> map.get(key);
            case 4 -> map.remove(key);
            case 5 -> map.merge(key, value, (a, b) -> a > b ? null : a + b);
            case 6 -> map.computeIfAbsent(key, k -> value == 0 ? null : value);
            case 7 -> map.computeIfPresent(key, (k, old) -> old + 1);
            case 8 -> map.compute(key, (k, old) -> old == null ? value : null);
            case 9 -> map.putIfAbsent(key, value);
            case 10 -> map.replace(key, value);
            case 11 -> map.remove(key, value);
            case 12 -> map.keySet().remove(key);
            case 13 -> map.containsValue(value);
            default -> map.getOrDefault(key, -1);
        };
    }

    static void exercise(String name, Map<Integer, Integer> map) {
        Random random = new Random(7);
        int[] keys = new int[150];
        Arrays.setAll(keys, i -> random.nextInt());
        int digest = 0;
        for (int i = 0; i < 600; i++) {
            Object result = step(map, random.nextInt(15), keys[random.nextInt(keys.length)], random.nextInt(4));
            digest = Objects.hash(digest, result, map.size());
            if (i % 10 == 0) digest = Objects.hash(digest, Arrays.hashCode(map.keySet().toArray()));
        }
        Map<Integer, Integer> copy = new HashMap<>(map);
        System.out.println(List.of(name, digest, map.hashCode(), map.equals(copy), copy.toString().hashCode()));
        map.entrySet().removeIf(entry -> entry.getKey() % 8 != 0);
        map.replaceAll((key, value) -> value * 2);
        System.out.println(map);
    }

    public static void main(String[] args) {
        exercise("HashMap", new HashMap<>());
        exercise("small HashMap", new HashMap<>(0));
        exercise("Hashtable", new Hashtable<>());
        exercise("small Hashtable", new Hashtable<>(1));
        exercise("LinkedHashMap", new LinkedHashMap<>());
        exercise("TreeMap", new TreeMap<>(Comparator.reverseOrder()));
        exercise("ConcurrentHashMap", new ConcurrentHashMap<>());
        exercise("sized ConcurrentHashMap", new ConcurrentHashMap<>(20));
        exercise("synchronized", Collections.synchronizedMap(new HashMap<>()));
        exercise("cache", new LinkedHashMap<>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 40;
            }
        });

        TreeMap<Integer, String> tree = new TreeMap<>(Map.of(10, "a", 20, "b", 30, "c"));
        System.out.println(Arrays.asList(tree.lowerKey(10), tree.floorKey(10), tree.ceilingEntry(11),
                tree.higherKey(20),
                tree.pollLastEntry(), tree.firstKey(), tree));
        HashMap<String, String> nulls = new HashMap<>();
        nulls.put(null, null);
        System.out.println(List.of(nulls.clone(), nulls.containsKey(null), nulls.keySet().remove(null), nulls));
        Map<TimeUnit, Integer> units = new EnumMap<>(TimeUnit.class);
        units.put(TimeUnit.DAYS, 1);
        units.put(TimeUnit.valueOf("SECONDS"), 2);
        System.out.println(units + " " + new HashSet<>(List.of("one", "two", "three", "four", "five")));
        System.out.println(Collections.list(new Hashtable<>(tree).keys()));
        show("changed while iterating", () -> {
            for (int key : tree.keySet()) tree.put(key + 1, "x");
            return tree;
        });
        show("changed while computing", () -> nulls.computeIfAbsent("a", key -> nulls.put("b", "c")));
        Map<String, String> shared = new ConcurrentHashMap<>();
        show("recursive", () -> shared.computeIfAbsent("a", key -> shared.put("a", "b")));
        show("after that", () -> shared.put("a", "c") + shared);
        show("null value", () -> shared.put("a", null));
        show("immutable", () -> Map.of(1, 2).put(3, 4));
        show("duplicate", () -> Map.of(1, 2, 1, 3));
    }
}
