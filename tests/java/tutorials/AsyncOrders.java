import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Steps chained with CompletableFuture. */
public class AsyncOrders {
    static int priceOf(String item) {
        return switch (item) {
            case "tea" -> 4;
            case "cake" -> 7;
            default -> throw new IllegalArgumentException("no " + item + " today");
        };
    }

    public static void main(String[] args) throws Exception {
        ExecutorService kitchen = Executors.newFixedThreadPool(2, task -> new Thread(task, "cook"));
        CompletableFuture<Integer> tea = CompletableFuture.supplyAsync(() -> priceOf("tea"), kitchen);
        CompletableFuture<Integer> cake = CompletableFuture.supplyAsync(() -> priceOf("cake"));
        tea.thenCombine(cake, Integer::sum)
            .thenCompose(total -> CompletableFuture.supplyAsync(() -> total + 2, kitchen))
            .thenApply(total -> "with the tip: " + total)
            .thenAccept(System.out::println)
            .get();
        CompletableFuture.allOf(tea, cake).thenRun(() -> System.out.println("both served")).join();
        CompletableFuture.runAsync(() -> System.out.println("washed up by the " + Thread.currentThread().getName()), kitchen).join();

        CompletableFuture<Integer> soup = CompletableFuture.supplyAsync(() -> priceOf("soup"), kitchen);
        System.out.println("fallback price: " + soup.exceptionally(failure -> 0).join());
        System.out.println(soup.handle((price, failure) -> failure.getCause().getMessage()).join());
        try {
            soup.join();
        } catch (CompletionException e) {
            System.out.println("join threw: " + e.getMessage());
        }

        CompletableFuture<String> bell = new CompletableFuture<>();
        System.out.println(bell.getNow("silence"));
        kitchen.execute(() -> bell.complete("ding"));
        System.out.println(bell.get() + " " + bell.isDone());
        kitchen.shutdown();
    }
}
