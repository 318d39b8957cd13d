package java.lang;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A variable with a value for each thread. */
public class ThreadLocal<T> {
    private static final AtomicInteger NEXT_HASH = new AtomicInteger();

    private final int hash = NEXT_HASH.getAndIncrement();

    /** An entry in a thread's chained hash table. It lasts until it is removed or the thread ends. */
    static final class Value {
        final ThreadLocal<?> variable;
        Object value;
        Value next;

        Value(ThreadLocal<?> variable, Object value) {
            this.variable = variable;
            this.value = value;
        }
    }

    public ThreadLocal() {}

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        Objects.requireNonNull(supplier);
        return new ThreadLocal<>() {
            protected S initialValue() {
                return supplier.get();
            }
        };
    }

    protected T initialValue() {
        return null;
    }

    public T get() {
        Value entry = find();
        return entry != null ? (T) entry.value : store(initialValue());
    }

    public void set(T value) {
        store(value);
    }

    public void remove() {
        Value entry = find();
        if (entry == null) return;
        Thread thread = Thread.currentThread();
        int slot = hash & thread.locals.length - 1;
        Value before = thread.locals[slot];
        if (before == entry) {
            thread.locals[slot] = entry.next;
        } else {
            while (before.next != entry) before = before.next;
            before.next = entry.next;
        }
        thread.localCount--;
    }

    private Value find() {
        Value[] table = Thread.currentThread().locals;
        if (table == null) return null;
        Value entry = table[hash & table.length - 1];
        while (entry != null && entry.variable != this) entry = entry.next;
        return entry;
    }

    private T store(T value) {
        Value entry = find();
        if (entry != null) entry.value = value;
        else add(Thread.currentThread(), new Value(this, value));
        return value;
    }

    private static void add(Thread thread, Value entry) {
        Value[] table = thread.locals;
        if (table == null) {
            thread.locals = new Value[8];
        } else if (thread.localCount == table.length) {
            thread.locals = new Value[table.length * 2];
            for (Value old : table) {
                for (; old != null; old = old.next) link(thread.locals, new Value(old.variable, old.value));
            }
        }
        link(thread.locals, entry);
        thread.localCount++;
    }

    private static void link(Value[] table, Value entry) {
        int slot = entry.variable.hash & table.length - 1;
        entry.next = table[slot];
        table[slot] = entry;
    }

    static void inherit(Thread parent, Thread child) {
        for (Value entry : parent.locals) {
            for (; entry != null; entry = entry.next) {
                if (entry.variable instanceof InheritableThreadLocal variable) {
                    add(child, new Value(variable, variable.childValue(entry.value)));
                }
            }
        }
    }
}
