package java.util.concurrent;

/** A step of an asynchronous computation. The operations are those of {@link CompletableFuture}. */
public interface CompletionStage<T> {
    CompletableFuture<T> toCompletableFuture();
}
