import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Queue;

/** A bounded queue built on wait and notifyAll. */
public class WaitNotifyQueue<T> {
    private final Queue<T> items = new LinkedList<>();
    private final int capacity;

    WaitNotifyQueue(int capacity) {
        this.capacity = capacity;
    }

    synchronized void put(T item) throws InterruptedException {
        while (items.size() == capacity) {
            wait();
        }
        items.add(item);
        notifyAll();
    }

    synchronized T take() throws InterruptedException {
        while (items.isEmpty()) {
            wait();
        }
        notifyAll();
        return items.remove();
    }

    record Message(int id, String text) {}

    public static void main(String[] args) throws InterruptedException {
        var queue = new WaitNotifyQueue<Message>(2);
        var words = List.of("locks", "guard", "shared", "mutable", "state");
        Thread producer = new Thread(() -> {
            try {
                for (int i = 0; i < words.size(); i++) {
                    queue.put(new Message(i, words.get(i).toUpperCase()));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }, "producer");
        producer.start();
        List<String> received = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            Message message = queue.take();
            System.out.println("took " + message);
            received.add(message.text());
        }
        producer.join();
        System.out.println(String.join(" ", received));
    }
}
