import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A stack built on compare-and-set hands each item out exactly once. */
public class LockFreeStack<T> {
    private record Node<T>(T item, Node<T> below) {}

    private final AtomicReference<Node<T>> top = new AtomicReference<>();

    void push(T item) {
        top.updateAndGet(below -> new Node<>(item, below));
    }

    T pop() {
        Node<T> node;
        do {
            node = top.get();
            if (node == null) {
                return null;
            }
        } while (!top.compareAndSet(node, node.below()));
        return node.item();
    }

    public static void main(String[] args) throws InterruptedException {
        LockFreeStack<Integer> stack = new LockFreeStack<>();
        AtomicLong sum = new AtomicLong();
        AtomicIntegerArray poppedFrom = new AtomicIntegerArray(4);
        Thread[] threads = new Thread[poppedFrom.length()];
        for (int t = 0; t < threads.length; t++) {
            int base = t * 5000;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 5000; i++) {
                    stack.push(base + i);
                    int item = stack.pop();
                    sum.addAndGet(item);
                    poppedFrom.incrementAndGet(item / 5000);
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("sum " + sum.get() + ", per producer " + poppedFrom + ", left " + stack.pop());
    }
}
