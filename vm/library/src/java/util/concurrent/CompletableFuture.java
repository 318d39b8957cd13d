package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A future that can be completed by hand, and that starts its dependent stages when it is. */
public class CompletableFuture<T> extends AbstractFuture<T> implements CompletionStage<T> {
    /** Runs once its source is done. Returns the future that it completed, whose dependents are due in turn. */
    private interface Dependent {
        CompletableFuture<?> fire();
    }

    /** Computes a stage's outcome from its source's; null if something else will complete the stage. */
    private interface Step<T, U> {
        Outcome<U> apply(Outcome<T> source);
    }

    private static final class Link {
        Dependent dependent;
        Link next;
    }

    private static final class Shared {
        /** Grows as needed, so that stages that block cannot starve the others. */
        static final Executor POOL = Executors.newCachedThreadPool(Executors.daemons("async-worker-"));
    }

    private static final class Timer {
        static final ScheduledThreadPoolExecutor POOL =
                new ScheduledThreadPoolExecutor(1, Executors.daemons("async-timer-"));
    }

    /** A stack: the latest dependent runs first. */
    private final AtomicReference<Link> dependents = new AtomicReference<>();

    public CompletableFuture() {}

    // The machinery

    private void whenDone(Dependent dependent) {
        Link link = new Link();
        link.dependent = dependent;
        do {
            link.next = dependents.get();
        } while (!dependents.compareAndSet(link.next, link));
        if (isDone()) fireDependents();
    }

    /** Loops instead of recursing, so that a chain of any length fits the stack. */
    private void fireDependents() {
        ArrayDeque<CompletableFuture<?>> due = new ArrayDeque<>();
        for (CompletableFuture<?> source = this; source != null; ) {
            Link link = source.dependents.get();
            if (link == null) {
                source = due.pollFirst();
            } else if (source.dependents.compareAndSet(link, link.next)) {
                CompletableFuture<?> completed = link.dependent.fire();
                if (completed == null) continue;
                due.offerFirst(source);
                source = completed;
            }
        }
    }

    private boolean finish(Outcome<T> result) {
        boolean first = settle(result);
        fireDependents();
        return first;
    }

    /** Returns this if it is now done, else null. */
    private <S> CompletableFuture<T> settleBy(Step<S, T> step, Outcome<S> source) {
        try {
            Outcome<T> result = isDone() ? null : step.apply(source);
            if (result != null) settle(result);
        } catch (Throwable failure) {
            settle(relayed(failure));
        }
        return isDone() ? this : null;
    }

    private <S> void settleOn(Executor executor, Step<S, T> step, Outcome<S> source) {
        executor.execute(() -> {
            if (settleBy(step, source) != null) fireDependents();
        });
    }

    /** Has {@code step} complete {@code target} once this is done; with no executor, on the thread at hand. */
    private <U> CompletableFuture<U> feed(CompletableFuture<U> target, Executor executor, Step<T, U> step) {
        Step<T, U> dispatched = executor == null ? step : source -> {
            target.settleOn(executor, step, source);
            return null;
        };
        if (!isDone()) whenDone(() -> target.settleBy(dispatched, outcome()));
        else if (target.settleBy(dispatched, outcome()) != null) target.fireDependents();
        return target;
    }

    private <U> CompletableFuture<U> then(Executor executor, Step<T, U> step) {
        return feed(new CompletableFuture<>(), executor, step);
    }

    private static <U> Outcome<U> relayed(Throwable failure) {
        return Outcome.failed(failure instanceof CompletionException ? failure : new CompletionException(failure));
    }

    private static <U> Outcome<U> relayed(Outcome<? extends U> source) {
        return source.failure != null ? relayed(source.failure) : Outcome.of(source.value);
    }

    private <U> CompletableFuture<U> map(Executor executor, Function<? super T, ? extends U> function) {
        Objects.requireNonNull(function);
        return then(executor, source -> {
            if (source.failure != null) return relayed(source.failure);
            return Outcome.of(function.apply(source.value));
        });
    }

    private CompletableFuture<Void> consume(Executor executor, Consumer<? super T> action) {
        Objects.requireNonNull(action);
        return map(executor, value -> {
            action.accept(value);
            return null;
        });
    }

    private <U> CompletableFuture<U> compose(
            Executor executor, Function<? super T, ? extends CompletionStage<U>> function) {
        CompletableFuture<U> target = new CompletableFuture<>();
        return feed(target, executor, source -> {
            if (source.failure != null) return relayed(source.failure);
            CompletableFuture<U> inner = function.apply(source.value).toCompletableFuture();
            if (inner.isDone()) return relayed(inner.outcome());
            inner.feed(target, null, CompletableFuture::relayed);
            return null;
        });
    }

    private <U, V> CompletableFuture<V> combine(Executor executor, CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> function) {
        CompletableFuture<? extends U> second = other.toCompletableFuture();
        return allOf(this, second).map(executor, both -> function.apply(join(), second.join()));
    }

    private <U> CompletableFuture<U> recover(
            Executor executor, BiFunction<? super T, Throwable, ? extends U> function) {
        return then(executor, source -> Outcome.of(function.apply(source.value, source.failure)));
    }

    private CompletableFuture<T> observe(Executor executor, BiConsumer<? super T, ? super Throwable> action) {
        return then(executor, source -> {
            try {
                action.accept(source.value, source.failure);
            } catch (Throwable second) {
                if (source.failure == null) throw second;
                if (source.failure != second) source.failure.addSuppressed(second);
            }
            return relayed(source);
        });
    }

    // Starting

    public static <U> CompletableFuture<U> completedFuture(U value) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.complete(value);
        return future;
    }

    public static <U> CompletableFuture<U> failedFuture(Throwable failure) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.completeExceptionally(failure);
        return future;
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier) {
        return supplyAsync(supplier, Shared.POOL);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier, Executor executor) {
        Objects.requireNonNull(supplier);
        CompletableFuture<U> future = new CompletableFuture<>();
        future.settleOn(executor, nothing -> Outcome.of(supplier.get()), null);
        return future;
    }

    public static CompletableFuture<Void> runAsync(Runnable action) {
        return runAsync(action, Shared.POOL);
    }

    public static CompletableFuture<Void> runAsync(Runnable action, Executor executor) {
        Supplier<Void> supplier = () -> {
            action.run();
            return null;
        };
        return supplyAsync(supplier, executor);
    }

    public static CompletableFuture<Void> allOf(CompletableFuture<?>... futures) {
        CompletableFuture<?>[] sources = futures.clone();
        CompletableFuture<Void> all = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(sources.length);
        if (sources.length == 0) all.complete(null);
        for (CompletableFuture<?> source : sources) {
            source.feed(all, null, ended -> left.decrementAndGet() > 0 ? null : firstFailure(sources));
        }
        return all;
    }

    private static Outcome<Void> firstFailure(CompletableFuture<?>[] done) {
        for (CompletableFuture<?> future : done) {
            if (future.isCompletedExceptionally()) return relayed(future.outcome().failure);
        }
        return Outcome.of(null);
    }

    public static CompletableFuture<Object> anyOf(CompletableFuture<?>... futures) {
        CompletableFuture<Object> any = new CompletableFuture<>();
        for (CompletableFuture<?> source : futures) source.feed(any, null, ended -> relayed(ended));
        return any;
    }

    public static Executor delayedExecutor(long delay, TimeUnit unit) {
        return delayedExecutor(delay, unit, Shared.POOL);
    }

    public static Executor delayedExecutor(long delay, TimeUnit unit, Executor executor) {
        return task -> Timer.POOL.schedule(() -> executor.execute(task), delay, unit);
    }

    // Completing and reading

    public boolean complete(T value) {
        return finish(Outcome.of(value));
    }

    public boolean completeExceptionally(Throwable failure) {
        return finish(new Outcome<>(null, Objects.requireNonNull(failure), failure instanceof CancellationException));
    }

    public boolean cancel(boolean mayInterrupt) {
        return finish(Outcome.cancellation()) || isCancelled();
    }

    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        return afterTimeout(() -> completeExceptionally(new TimeoutException()), timeout, unit);
    }

    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        return afterTimeout(() -> complete(value), timeout, unit);
    }

    private CompletableFuture<T> afterTimeout(Runnable action, long timeout, TimeUnit unit) {
        Future<?> alarm = Timer.POOL.schedule(action, timeout, unit);
        observe(null, (value, failure) -> alarm.cancel(false));
        return this;
    }

    final Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    public T join() {
        Outcome<T> result = awaitUninterruptibly();
        if (result.failure == null) return result.value;
        throw (RuntimeException) (result.cancelled ? result : relayed(result)).failure;
    }

    public T getNow(T ifNotDone) {
        return isDone() ? join() : ifNotDone;
    }

    public boolean isCompletedExceptionally() {
        return isDone() && outcome().failure != null;
    }

    public CompletableFuture<T> toCompletableFuture() {
        return this;
    }

    // Dependent stages

    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> function) {
        return recover(null, (value, failure) -> failure == null ? value : function.apply(failure));
    }

    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> function) {
        return anyOf(this, other.toCompletableFuture()).map(null, value -> function.apply((T) value));
    }

    public CompletableFuture<Void> acceptEither(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return anyOf(this, other.toCompletableFuture()).consume(null, value -> action.accept((T) value));
    }

    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return allOf(this, other.toCompletableFuture()).thenRun(action);
    }

    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return runAfterBoth(other, () -> action.accept(join(), other.toCompletableFuture().join()));
    }

    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
        return map(null, function);
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function) {
        return map(Shared.POOL, function);
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function, Executor executor) {
        return map(Objects.requireNonNull(executor), function);
    }

    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return consume(null, action);
    }

    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action) {
        return consume(Shared.POOL, action);
    }

    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return consume(Objects.requireNonNull(executor), action);
    }

    public CompletableFuture<Void> thenRun(Runnable action) {
        return consume(null, value -> action.run());
    }

    public CompletableFuture<Void> thenRunAsync(Runnable action) {
        return consume(Shared.POOL, value -> action.run());
    }

    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return consume(Objects.requireNonNull(executor), value -> action.run());
    }

    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> function) {
        return compose(null, function);
    }

    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> function) {
        return compose(Shared.POOL, function);
    }

    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> function, Executor executor) {
        return compose(Objects.requireNonNull(executor), function);
    }

    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
        return combine(null, other, function);
    }

    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function) {
        return combine(Shared.POOL, other, function);
    }

    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> function,
            Executor executor) {
        return combine(Objects.requireNonNull(executor), other, function);
    }

    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> function) {
        return recover(null, function);
    }

    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> function) {
        return recover(Shared.POOL, function);
    }

    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> function, Executor executor) {
        return recover(Objects.requireNonNull(executor), function);
    }

    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return observe(null, action);
    }

    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return observe(Shared.POOL, action);
    }

    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return observe(Objects.requireNonNull(executor), action);
    }
}
