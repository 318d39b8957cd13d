import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One latch starts the runners together, and another waits for them all. */
public class StartingGate {
    record Result(String runner, int steps) {}

    static int collatzSteps(long n) {
        int steps = 0;
        for (; n != 1; steps++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        return steps;
    }

    public static void main(String[] args) throws InterruptedException {
        int[] lanes = {27, 97, 6, 871, 19};
        CountDownLatch start = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(lanes.length);
        List<Result> results = Collections.synchronizedList(new ArrayList<>());
        for (int lane : lanes) {
            new Thread(() -> {
                try {
                    start.await();
                    results.add(new Result(Thread.currentThread().getName(), collatzSteps(lane)));
                } catch (InterruptedException e) {
                    e.printStackTrace();
                } finally {
                    finish.countDown();
                }
            }).start();
        }
        System.out.println("finished before the start: " + finish.await(10, TimeUnit.MILLISECONDS));
        System.out.println("still to finish: " + finish.getCount());
        start.countDown();
        finish.await();
        results.sort(Comparator.comparingInt(Result::steps).reversed().thenComparing(Result::runner));
        results.forEach(System.out::println);
    }
}
