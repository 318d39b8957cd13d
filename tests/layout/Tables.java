import org.openjdk.jol.info.ClassLayout;
import org.openjdk.jol.vm.VM;

public class Tables {
    static class Base {
        long wide = -1L << 40;
    }

    static class Values extends Base {
        boolean flag = true;
        byte small = -3;
        char letter = 'x', control = '\n';
        short half = -300;
        int whole = -70000;
        float single = 1.5f;
        double precise = 2;
        String text = "text";
        int[] none;
    }

    static void refused(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        System.out.println(VM.current().details());
        System.out.println(ClassLayout.parseInstance(new Object()).toPrintable());
        System.out.println(ClassLayout.parseInstance(new Values()).toPrintable());
        System.out.println(ClassLayout.parseInstance(new int[3]).toPrintable());
        System.out.println(ClassLayout.parseClass(String[].class).toPrintable());
        System.out.println(ClassLayout.parseClass(Base.class));
        System.out.println(ClassLayout.parseClass(Base.class).toPrintable(new Values()));
        System.out.println(ClassLayout.parseClass(Values.class).instanceSize() + " " + VM.current().sizeOf(new byte[9]));
        refused(() -> ClassLayout.parseInstance(null));
        refused(() -> ClassLayout.parseClass(int.class));
        refused(() -> ClassLayout.parseClass(Values.class).toPrintable(new Base()));
    }
}
