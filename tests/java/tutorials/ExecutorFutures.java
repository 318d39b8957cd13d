import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Tasks on a thread pool: results, failures, time-outs and shutdown. */
public class ExecutorFutures {
    static int primesBetween(int from, int to) {
        int count = 0;
        for (int n = Math.max(2, from); n < to; n++) {
            boolean prime = true;
            for (int d = 2; prime && d <= Math.sqrt(n); d++) {
                prime = n % d != 0;
            }
            count += prime ? 1 : 0;
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        System.out.println("first task ran on " + pool.submit(() -> Thread.currentThread().getName()).get());

        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            int from = i * 2000;
            tasks.add(() -> primesBetween(from, from + 2000));
        }
        for (Future<Integer> result : pool.invokeAll(tasks)) {
            System.out.println(result.get() + " primes, done: " + result.isDone());
        }

        try {
            pool.submit(() -> Integer.parseInt("twelve")).get();
        } catch (ExecutionException e) {
            System.out.println("task failed: " + e.getCause());
        }

        Future<String> slow = pool.submit(() -> {
            TimeUnit.MINUTES.sleep(1);
            return "late";
        });
        try {
            slow.get(20, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            System.out.println("timed out, cancelled: " + slow.cancel(true) + " " + slow.isCancelled());
        }

        pool.shutdown();
        System.out.println("terminated: " + pool.awaitTermination(30, TimeUnit.SECONDS));
        try {
            pool.execute(() -> System.out.println("too late"));
        } catch (RejectedExecutionException e) {
            System.out.println("rejected after shutdown: " + pool.isShutdown());
        }
    }
}
