/** Lock objects in an array: four threads update a histogram whose buckets are guarded by sixteen stripes. */
public class StripedMetrics {
    private final Object[] stripes = new Object[16];
    private final long[] counts = new long[1024], totals = new long[1024];

    StripedMetrics() {
        for (int i = 0; i < stripes.length; i++) stripes[i] = new Object();
    }

    void record(int bucket, int micros) {
        synchronized (stripes[bucket >> 6]) {
            counts[bucket]++;
            totals[bucket] += micros;
        }
    }

    long mean(int bucket) {
        synchronized (stripes[bucket >> 6]) {
            return totals[bucket] / counts[bucket];
        }
    }

    public static void main(String[] args) throws Exception {
        StripedMetrics metrics = new StripedMetrics();
        long ops = Harness.threads(4, (thread, n) -> {
            int bucket = Harness.mix(n + thread * 7919) & 1023;
            metrics.record(bucket, bucket + 5);
            if ((n & 15) == 0) Harness.check(metrics.mean(bucket) == bucket + 5, "count and total agree");
        });
        for (long count : metrics.counts) ops -= count;
        Harness.check(ops == 0, "count");
    }
}
