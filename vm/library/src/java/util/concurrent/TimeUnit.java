package java.util.concurrent;

import java.time.Duration;

/** A unit of time. Conversions truncate, and saturate instead of overflowing. */
public enum TimeUnit {
    NANOSECONDS(1),
    MICROSECONDS(1000),
    MILLISECONDS(1_000_000),
    SECONDS(1_000_000_000),
    MINUTES(60_000_000_000L),
    HOURS(3_600_000_000_000L),
    DAYS(86_400_000_000_000L);

    private final long nanos;

    TimeUnit(long nanos) {
        this.nanos = nanos;
    }

    public long convert(long amount, TimeUnit unit) {
        if (unit.nanos <= nanos) return amount / (nanos / unit.nanos);
        long ratio = unit.nanos / nanos, limit = Long.MAX_VALUE / ratio;
        return amount > limit ? Long.MAX_VALUE : amount < -limit ? Long.MIN_VALUE : amount * ratio;
    }

    public long convert(Duration duration) {
        long borrowed = duration.isNegative() && duration.getNano() > 0 ? 1 : 0;
        long whole = convert(duration.getSeconds() + borrowed, SECONDS);
        long sum = whole + convert(duration.getNano() - borrowed * SECONDS.nanos, NANOSECONDS);
        return whole == 0 || (sum ^ whole) >= 0 ? sum : whole < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    public long toNanos(long amount) {
        return NANOSECONDS.convert(amount, this);
    }

    public long toMicros(long amount) {
        return MICROSECONDS.convert(amount, this);
    }

    public long toMillis(long amount) {
        return MILLISECONDS.convert(amount, this);
    }

    public long toSeconds(long amount) {
        return SECONDS.convert(amount, this);
    }

    public long toMinutes(long amount) {
        return MINUTES.convert(amount, this);
    }

    public long toHours(long amount) {
        return HOURS.convert(amount, this);
    }

    public long toDays(long amount) {
        return DAYS.convert(amount, this);
    }

    public void sleep(long amount) throws InterruptedException {
        if (amount > 0) Thread.sleep(toMillis(amount), excessNanos(amount));
    }

    public void timedWait(Object monitor, long amount) throws InterruptedException {
        if (amount > 0) monitor.wait(toMillis(amount), excessNanos(amount));
    }

    public void timedJoin(Thread thread, long amount) throws InterruptedException {
        if (amount > 0) thread.join(toMillis(amount), excessNanos(amount));
    }

    private int excessNanos(long amount) {
        return (int) (toNanos(amount) % MILLISECONDS.nanos);
    }
}
