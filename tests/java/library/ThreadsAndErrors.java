import java.util.*;
import java.util.concurrent.Callable;

/** The edges of a thread's life, thread-local values, stack trace text, class names and shutdown. */
public class ThreadsAndErrors {
    enum Light { RED, GREEN { } }

    static void show(String label, Callable<Object> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static void failTwice() {
        try (AutoCloseable resource = () -> {
            throw new IllegalStateException("closing");
        }) {
            throw new Exception("inner");
        } catch (Exception e) {
            throw new RuntimeException("outer", e);
        }
    }

    public static void main(String[] args) throws Exception {
        try {
            failTwice();
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
            show("second cause", () -> e.initCause(null));
        }
        class Local {}
        for (Class<?> type : List.of(int.class, int[][].class, Light[].class, Light.GREEN.getClass(), Local.class,
                List.class)) {
            System.out.println(Arrays.asList(type, type.getSimpleName(), type.getSuperclass(), type.getComponentType(),
                    type.isEnum()));
        }
        show("constant", () -> Light.valueOf("GREEN").compareTo(Light.RED));
        show("no constant", () -> Light.valueOf("BLUE"));

        List<ThreadLocal<Integer>> locals = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            locals.add(i % 4 == 0 ? new InheritableThreadLocal<>() : ThreadLocal.withInitial(() -> -1));
            locals.get(i).set(i);
        }
        for (int i = 0; i < 40; i += 3) locals.get(i).remove();
        Runnable printLocals = () -> {
            for (ThreadLocal<Integer> local : locals) System.out.print(local.get() + " ");
            System.out.println(Thread.currentThread().getName());
        };
        Thread child = new Thread(() -> {
            printLocals.run();
            System.out.println("interrupted before it started: " + Thread.interrupted());
            Thread.currentThread().interrupt();
            throw new Error("uncaught");
        });
        printLocals.run();
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread + " " + e));
        child.interrupt();
        child.start();
        child.join();
        System.out.println(child.getState() + " " + child.isInterrupted() + " " + child);

        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() ->
                show("hook", () -> Runtime.getRuntime().removeShutdownHook(main))));
        new Thread(() -> show("outlives main", () -> {
            main.join();
            return main.getState();
        })).start();
    }
}
