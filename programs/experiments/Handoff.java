/** One thread makes objects and locks each -Dlocks times. Then it waits, while a second thread does the same to them. */
public class Handoff {
    static final int LOCKS = Integer.getInteger("locks", 1);

    static class Parcel {
        int stamps;

        synchronized void stamp() {
            stamps++;
        }
    }

    static void stampAll(Parcel[] parcels) {
        for (Parcel parcel : parcels) {
            for (int i = 0; i < LOCKS; i++) parcel.stamp();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Parcel[] parcels = new Parcel[500_000];
        for (int i = 0; i < parcels.length; i++) parcels[i] = new Parcel();
        stampAll(parcels);
        Thread receiver = new Thread(() -> stampAll(parcels));
        receiver.start();
        receiver.join();
        for (Parcel parcel : parcels) {
            if (parcel.stamps != 2 * LOCKS) throw new AssertionError("a stamp was lost");
        }
    }
}
