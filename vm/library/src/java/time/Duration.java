package java.time;

import java.io.Serializable;

/** A length of time, to the nanosecond. */
public final class Duration implements Comparable<Duration>, Serializable {
    private static final int BILLION = 1_000_000_000;

    public static final Duration ZERO = new Duration(0, 0);

    private final long seconds;

    /** Always added to the seconds, even when those are negative. */
    private final int nanos;

    private Duration(long seconds, int nanos) {
        this.seconds = seconds;
        this.nanos = nanos;
    }

    public static Duration ofSeconds(long seconds, long nanos) {
        return new Duration(Math.addExact(seconds, Math.floorDiv(nanos, BILLION)), Math.floorMod(nanos, BILLION));
    }

    public static Duration ofNanos(long nanos) {
        return ofSeconds(0, nanos);
    }

    public static Duration ofMillis(long millis) {
        return ofSeconds(millis / 1000, millis % 1000 * 1_000_000);
    }

    public static Duration ofSeconds(long seconds) {
        return new Duration(seconds, 0);
    }

    public static Duration ofMinutes(long minutes) {
        return ofSeconds(Math.multiplyExact(minutes, 60));
    }

    public static Duration ofHours(long hours) {
        return ofSeconds(Math.multiplyExact(hours, 3600));
    }

    public static Duration ofDays(long days) {
        return ofSeconds(Math.multiplyExact(days, 86_400));
    }

    public static Duration between(java.time.temporal.Temporal start, java.time.temporal.Temporal end) {
        return ((Instant) end).sinceEpoch.minus(((Instant) start).sinceEpoch);
    }

    public long getSeconds() {
        return seconds;
    }

    public int getNano() {
        return nanos;
    }

    private long toUnits(int perSecond) {
        long borrowed = seconds < 0 ? 1 : 0;
        long fraction = (nanos - borrowed * BILLION) / (BILLION / perSecond);
        return Math.addExact(Math.multiplyExact(seconds + borrowed, perSecond), fraction);
    }

    public long toNanos() {
        return toUnits(BILLION);
    }

    public long toMillis() {
        return toUnits(1000);
    }

    public long toSeconds() {
        return seconds;
    }

    public long toMinutes() {
        return seconds / 60;
    }

    public long toHours() {
        return seconds / 3600;
    }

    public boolean isZero() {
        return seconds == 0 && nanos == 0;
    }

    public boolean isNegative() {
        return seconds < 0;
    }

    public Duration plus(Duration other) {
        return ofSeconds(Math.addExact(seconds, other.seconds), nanos + other.nanos);
    }

    public Duration plusMillis(long millis) {
        return plus(ofMillis(millis));
    }

    public Duration plusSeconds(long more) {
        return plus(ofSeconds(more));
    }

    public Duration minus(Duration other) {
        return ofSeconds(Math.subtractExact(seconds, other.seconds), nanos - other.nanos);
    }

    public Duration multipliedBy(long factor) {
        return ofSeconds(Math.multiplyExact(seconds, factor), Math.multiplyExact(factor, nanos));
    }

    public Duration dividedBy(long divisor) {
        if (divisor == 0) throw new ArithmeticException("Cannot divide by zero");
        return ofNanos(toNanos() / divisor);
    }

    public int compareTo(Duration other) {
        return seconds != other.seconds ? Long.compare(seconds, other.seconds) : nanos - other.nanos;
    }

    public boolean equals(Object other) {
        return other instanceof Duration that && compareTo(that) == 0;
    }

    public int hashCode() {
        return Long.hashCode(seconds) + 51 * nanos;
    }

    /** ISO 8601, as in {@code PT1H2M3.5S}. */
    public String toString() {
        String sign = isNegative() ? "-" : "";
        Duration size = isNegative() ? ZERO.minus(this) : this;
        StringBuilder text = new StringBuilder("PT");
        if (size.toHours() != 0) text.append(sign).append(size.toHours()).append('H');
        if (size.toMinutes() % 60 != 0) text.append(sign).append(size.toMinutes() % 60).append('M');
        if (size.seconds % 60 == 0 && size.nanos == 0 && !isZero()) return text.toString();
        text.append(sign).append(size.seconds % 60);
        if (size.nanos != 0) text.append('.');
        for (int rest = size.nanos, unit = BILLION / 10; rest != 0; rest %= unit, unit /= 10) text.append(rest / unit);
        return text.append('S').toString();
    }
}
