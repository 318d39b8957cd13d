package java.util.concurrent.atomic;

import mbvm.internal.Vm;

/** A {@code long} that, once threads collide on it, is split into cells on separate cache lines. */
abstract class StripedLong extends Number {
    private static final int BASE = Vm.fieldOffset(StripedLong.class, "base");
    private static final int CELLS = Vm.fieldOffset(StripedLong.class, "cells");
    private static final int CELL_VALUE = Vm.fieldOffset(Cell.class, "value");

    @jdk.internal.vm.annotation.Contended
    private static final class Cell {
        volatile long value;
    }

    private final long identity;
    private volatile long base;
    private volatile Cell[] cells;

    StripedLong(long identity) {
        this.identity = identity;
        base = identity;
    }

    abstract long combine(long a, long b);

    final void include(long operand) {
        if (cells == null) {
            long seen = base;
            if (Vm.compareAndSet(this, BASE, seen, combine(seen, operand))) return;
            split();
        }
        Cell[] all = cells;
        for (int probe = (int) Thread.currentThread().threadId(); ; probe++) {
            Cell cell = all[probe & all.length - 1];
            long seen = cell.value;
            if (Vm.compareAndSet(cell, CELL_VALUE, seen, combine(seen, operand))) return;
        }
    }

    private void split() {
        Cell[] made = new Cell[Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4];
        for (int i = 0; i < made.length; i++) {
            made[i] = new Cell();
            made[i].value = identity;
        }
        Vm.compareAndSet(this, CELLS, null, made);
    }

    final long total(boolean reset) {
        long total = reset ? Vm.getAndSet(this, BASE, identity) : base;
        Cell[] all = cells;
        for (int i = 0; all != null && i < all.length; i++) {
            total = combine(total, reset ? Vm.getAndSet(all[i], CELL_VALUE, identity) : all[i].value);
        }
        return total;
    }

    public void reset() {
        total(true);
    }

    public long longValue() {
        return total(false);
    }

    public int intValue() {
        return (int) total(false);
    }

    public float floatValue() {
        return total(false);
    }

    public double doubleValue() {
        return total(false);
    }

    public String toString() {
        return Long.toString(total(false));
    }
}
