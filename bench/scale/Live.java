/** Keeps the given number of MiB alive, then allocates garbage beside it and reports the pauses that it sees. */
public class Live {
    static final class Node {
        Node next;
        long a, b;
    }

    static final int NODE_BYTES = 32;
    static Node garbage;

    public static void main(String[] args) {
        Node[] lists = new Node[1024];
        for (int i = 0; i < Integer.parseInt(args[0]) * ((1 << 20) / NODE_BYTES); i++) {
            Node node = new Node();
            node.next = lists[i & 1023];
            lists[i & 1023] = node;
        }
        System.gc();
        long[] steps = new long[20_000];
        for (int i = 0; i < steps.length; i++) {
            long start = System.nanoTime();
            for (int j = 0; j < 5_000; j++) garbage = new Node();
            lists[i & 1023].a++;
            steps[i] = System.nanoTime() - start;
        }
        java.util.Arrays.sort(steps);
        System.out.println("tenth-longest pause " + steps[steps.length - 10] / 1000 + " us");
    }
}
