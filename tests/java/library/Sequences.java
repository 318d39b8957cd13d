import java.util.*;
import java.util.concurrent.*;

/** The same random operations on every list and queue, folded into a digest; then sorting and error messages. */
public class Sequences {
    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static void list(String name, List<Integer> list) {
        Random random = new Random(3);
        int digest = 0;
        for (int i = 0; i < 300; i++) {
            Integer value = random.nextInt(30);
            int index = random.nextInt(list.size() + 1);
            Object result = switch (index == list.size() ? 0 : random.nextInt(8)) {
                case 0, 1 -> list.add(value);
                case 2 -> list.addAll(index, List.of(value, -value));
                case 3 -> list.remove(index);
                case 4 -> list.remove(value);
                case 5 -> list.set(index, value);
                case 6 -> list.indexOf(value) + 100 * list.lastIndexOf(value);
                default -> list.subList(index, list.size()).toString();
            };
            digest = Objects.hash(digest, result, list);
        }
        list.removeIf(value -> value < 10);
        list.sort(Comparator.comparing(value -> value % 3));
        list.subList(2, list.size() - 5).clear();
        list.replaceAll(value -> value + 1);
        System.out.println(name + " " + digest + " " + list + Arrays.toString(list.toArray(new Integer[8])));
        show("past the end", () -> list.get(7));
        show("iterator", () -> {
            for (ListIterator<Integer> cursor = list.listIterator(); cursor.hasNext(); ) {
                if (cursor.next() % 2 == 0) cursor.remove();
                else cursor.add(0);
            }
            return list;
        });
        show("changed while iterating", () -> {
            for (int value : list) list.add(value);
            return list;
        });
    }

    static void queue(String name, Queue<Integer> queue) {
        Random random = new Random(5);
        int digest = 0;
        for (int i = 0; i < 300; i++) {
            Integer value = random.nextInt(30);
            Object result = switch (random.nextInt(queue instanceof Deque ? 8 : 6)) {
                case 0, 1, 2 -> queue.offer(value);
                case 3 -> queue.poll();
                case 4 -> queue.peek();
                case 5 -> queue.remove(value);
                case 6 -> ((Deque<Integer>) queue).offerFirst(value);
                default -> ((Deque<Integer>) queue).pollLast();
            };
            digest = Objects.hash(digest, result, queue.size(), Arrays.hashCode(queue.toArray()));
        }
        queue.clear();
        show(name + " " + digest, queue::remove);
    }

    public static void main(String[] args) {
        list("ArrayList", new ArrayList<>());
        list("LinkedList", new LinkedList<>());
        list("Vector", new Vector<>());
        list("synchronized", Collections.synchronizedList(new ArrayList<>()));
        list("CopyOnWriteArrayList", new CopyOnWriteArrayList<>());
        queue("ArrayDeque", new ArrayDeque<>());
        queue("LinkedList", new LinkedList<>());
        queue("PriorityQueue", new PriorityQueue<>());
        queue("ConcurrentLinkedQueue", new ConcurrentLinkedQueue<>());
        queue("ArrayBlockingQueue", new ArrayBlockingQueue<>(9));
        queue("LinkedBlockingDeque", new LinkedBlockingDeque<>(20));
        queue("PriorityBlockingQueue", new PriorityBlockingQueue<>());

        Vector<String> subclass = new Vector<String>(2, 3) {
            // Shares its name with a hidden method of the library, which it must not replace.
            public void append(Object element) {
                throw new IllegalStateException("called by the library");
            }

            public String toString() {
                return elementCount + " of " + elementData.length + " by " + capacityIncrement;
            }
        };
        Collections.addAll(subclass, "a", "b", "c");
        System.out.println(subclass + " " + subclass.lastElement() + " " + subclass.clone());
        show("empty stack", () -> new Stack<>().pop());
        show("immutable", () -> List.of(1).add(2));
        show("optional", () -> Optional.of(1).filter(n -> n > 1).get());

        Random random = new Random(1);
        int[] ints = new int[500];
        Arrays.setAll(ints, i -> random.nextInt());
        Arrays.sort(ints, 3, 490);
        double[] doubles = {3, Double.NaN, -0.0, 0.0, -1, Double.NEGATIVE_INFINITY, -2};
        Arrays.sort(doubles);
        System.out.println(Arrays.hashCode(ints) + Arrays.toString(doubles) + Arrays.binarySearch(doubles, 1));
        System.out.println(Arrays.deepToString(new Object[] {new int[2][1],
                Arrays.copyOfRange(new String[] {"a"}, 0, 2)}));
        show("range", () -> Arrays.copyOfRange(ints, 2, 1));
    }
}
