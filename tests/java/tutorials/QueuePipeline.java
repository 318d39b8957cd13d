import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Stages joined by blocking queues, shut down by a poison pill. */
public class QueuePipeline {
    private static final String POISON = "<end>";

    static void stage(BlockingQueue<String> in, BlockingQueue<String> out, UnaryOperator<String> work) {
        new Thread(() -> {
            try {
                String line;
                while (!(line = in.take()).equals(POISON)) {
                    out.put(work.apply(line));
                }
                out.put(POISON);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }).start();
    }

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<String> raw = new ArrayBlockingQueue<>(2);
        BlockingQueue<String> trimmed = new ArrayBlockingQueue<>(1);
        BlockingQueue<String> done = new LinkedBlockingQueue<>();
        stage(raw, trimmed, String::trim);
        stage(trimmed, done, line -> new StringBuilder(line).reverse() + " " + "*".repeat(line.length()));
        for (String line : " stressed, drawer ,live,  parts".split(",")) {
            raw.put(line);
        }
        raw.put(POISON);
        for (String line = done.take(); !line.equals(POISON); line = done.take()) {
            System.out.println(line);
        }

        System.out.println("poll when empty: " + done.poll(5, TimeUnit.MILLISECONDS));
        System.out.println("offers: " + raw.offer("a") + " " + raw.offer("b") + " " + raw.offer("c"));
        System.out.println(raw + " has room for " + raw.remainingCapacity());
        try {
            raw.add("c");
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
