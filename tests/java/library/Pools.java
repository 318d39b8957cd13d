import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Executors and futures: growth, rejection, cancellation, scheduling, shutdown and dependent stages. */
public class Pools {
    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static <T> T fail() {
        throw new IllegalStateException("boom");
    }

    static void growthAndShutdown() throws Exception {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 2, 1, TimeUnit.MILLISECONDS, new ArrayBlockingQueue<>(1),
                (task, full) -> System.out.println("rejected"));
        Semaphore running = new Semaphore(0);
        Callable<Object> endless = () -> {
            running.release();
            return new SynchronousQueue<>().take();
        };
        List<Future<Object>> futures = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            futures.add(pool.submit(endless));
            System.out.println(pool.getPoolSize() + " threads, queued " + pool.getQueue().size());
        }
        running.acquire(2);
        show("timed", () -> futures.get(0).get(1, TimeUnit.MILLISECONDS));
        System.out.println(futures.get(1).cancel(false) + " " + futures.get(2).cancel(true));
        show("cancelled", futures.get(2)::get);
        pool.shutdownNow();
        show("interrupted", futures.get(0)::get);
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES) + " " + pool.getPoolSize());
    }

    static void invocation(ExecutorService pool) throws Exception {
        List<Callable<Integer>> tasks = List.of(Pools::fail, () -> 2);
        for (Future<Integer> future : pool.invokeAll(tasks)) show("all", future::get);
        show("any", () -> pool.invokeAny(tasks));
        show("none", () -> pool.invokeAny(tasks.subList(0, 1)));
        AtomicInteger ran = new AtomicInteger();
        for (int i = 0; i < 50; i++) pool.execute(ran::incrementAndGet);
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES) + " " + ran);
        try {
            pool.execute(() -> {});
        } catch (RejectedExecutionException e) {
            System.out.println("rejected after shutdown");
        }
    }

    static void scheduling() throws Exception {
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        ScheduledFuture<?> distant = pool.schedule(() -> {}, 1, TimeUnit.DAYS);
        AtomicInteger ticks = new AtomicInteger();
        Runnable tick = () -> {
            if (ticks.incrementAndGet() == 3) fail();
        };
        show("repeats until it throws", pool.scheduleAtFixedRate(tick, 0, 1, TimeUnit.MILLISECONDS)::get);
        ScheduledFuture<?> repeating = pool.scheduleWithFixedDelay(tick, 1, 1, TimeUnit.DAYS);
        Future<Integer> delayed = pool.schedule(ticks::get, 20, TimeUnit.MILLISECONDS);
        distant.cancel(false);
        pool.shutdown();
        System.out.println(List.of(delayed.get(), repeating.isCancelled(), pool.awaitTermination(1, TimeUnit.MINUTES)));
    }

    static void stages() throws Exception {
        CompletableFuture<Integer> source = new CompletableFuture<>(), chain = source;
        for (int i = 0; i < 3000; i++) chain = chain.thenApply(n -> n + 1);
        source.thenRun(() -> System.out.println("added first"));
        source.thenRun(() -> System.out.println("added second"));
        source.complete(0);
        show("chain", chain.thenCombineAsync(source, Integer::sum).thenCompose(n ->
                CompletableFuture.supplyAsync(() -> -n))::get);
        CompletableFuture<Integer> failed = CompletableFuture.supplyAsync(Pools::fail);
        show("get", failed.thenApply(n -> n)::get);
        show("join", CompletableFuture.allOf(source, failed)::join);
        show("handle", failed.handle((value, e) -> e)::join);
        show("direct", CompletableFuture.failedFuture(new Error()).exceptionally(e -> e)::join);
        show("observed", source.whenComplete((value, e) -> fail())::join);
        show("any", CompletableFuture.anyOf(new CompletableFuture<>(), source)::join);
        show("timeout", new CompletableFuture<>().orTimeout(1, TimeUnit.MILLISECONDS)::get);
        CompletableFuture<Integer> cancelled = new CompletableFuture<>();
        cancelled.cancel(true);
        show("cancelled", cancelled::join);
        show("after cancelled", cancelled.thenApply(n -> n)::get);
    }

    static final class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) {
            this.n = n;
        }

        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> forked = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + forked.join();
        }
    }

    public static void main(String[] args) throws Exception {
        growthAndShutdown();
        invocation(Executors.newFixedThreadPool(2));
        invocation(Executors.newCachedThreadPool());
        invocation(Executors.newScheduledThreadPool(2));
        scheduling();
        stages();
        System.out.println(new ForkJoinPool(3).invoke(new Fibonacci(14)) + " " + new Fibonacci(10).invoke());
    }
}
