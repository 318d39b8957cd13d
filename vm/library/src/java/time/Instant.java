package java.time;

import java.time.temporal.Temporal;

/** A reading of the wall clock, for timing with {@link Duration#between}. */
public final class Instant implements Temporal, Comparable<Instant> {
    final Duration sinceEpoch;

    private Instant(Duration sinceEpoch) {
        this.sinceEpoch = sinceEpoch;
    }

    public static Instant now() {
        return ofEpochMilli(System.currentTimeMillis());
    }

    public static Instant ofEpochMilli(long millis) {
        return new Instant(Duration.ofMillis(millis));
    }

    public long toEpochMilli() {
        return sinceEpoch.toMillis();
    }

    public boolean isBefore(Instant other) {
        return compareTo(other) < 0;
    }

    public boolean isAfter(Instant other) {
        return compareTo(other) > 0;
    }

    public int compareTo(Instant other) {
        return sinceEpoch.compareTo(other.sinceEpoch);
    }

    public boolean equals(Object other) {
        return other instanceof Instant that && compareTo(that) == 0;
    }

    public int hashCode() {
        return sinceEpoch.hashCode();
    }

    /** ISO 8601, in UTC. */
    public String toString() {
        long millis = Math.floorMod(toEpochMilli(), 86_400_000), day = Math.floorDiv(toEpochMilli(), 86_400_000);
        int year = 1970, month = 1;
        while (day < 0) day += daysIn(--year);
        while (day >= daysIn(year)) day -= daysIn(year++);
        while (day >= daysIn(year, month)) day -= daysIn(year, month++);
        String date = String.format("%04d-%02d-%02d", year, month, day + 1);
        String time = String.format("T%02d:%02d:%02d", millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
        return date + time + (millis % 1000 == 0 ? "Z" : String.format(".%03dZ", millis % 1000));
    }

    private static int daysIn(int year) {
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365;
    }

    private static int daysIn(int year, int month) {
        return month == 2 ? daysIn(year) - 337 : 30 + (month + month / 8) % 2;
    }
}
