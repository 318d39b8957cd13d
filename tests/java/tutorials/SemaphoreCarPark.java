import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A semaphore lets at most three cars in at a time. */
public class SemaphoreCarPark {
    private static final int SPACES = 3;

    public static void main(String[] args) throws InterruptedException {
        Semaphore spaces = new Semaphore(SPACES, true);
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger fullest = new AtomicInteger();
        AtomicInteger served = new AtomicInteger();
        ExecutorService cars = Executors.newCachedThreadPool();
        for (int car = 0; car < 12; car++) {
            cars.submit(() -> {
                spaces.acquire();
                try {
                    fullest.accumulateAndGet(inside.incrementAndGet(), Math::max);
                    Thread.sleep(3);
                    inside.decrementAndGet();
                    return served.getAndIncrement();
                } finally {
                    spaces.release();
                }
            });
        }
        cars.shutdown();
        cars.awaitTermination(1, TimeUnit.MINUTES);
        System.out.println("served " + served + ", never overfull: " + (fullest.get() <= SPACES));
        System.out.println("free spaces: " + spaces.availablePermits());
        System.out.println("a coach takes two: " + spaces.tryAcquire(2));
        System.out.println("a second coach: " + spaces.tryAcquire(2));
        System.out.println("a car: " + spaces.tryAcquire());
        System.out.println("a patient car: " + spaces.tryAcquire(10, TimeUnit.MILLISECONDS));
    }
}
