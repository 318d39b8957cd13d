/** The exceptions that the VM raises itself, with their messages and traces. */
public class VmExceptions {
    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static class Node {
        Node next;
    }

    static int depth;

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (RuntimeException | Error thrown) {
            // HotSpot goes on to name the null variable.
            String text = thrown.toString();
            int because = text.indexOf(" because ");
            System.out.println(because < 0 ? text : text.substring(0, because));
        }
    }

    static void recurse() {
        depth++;
        recurse();
    }

    public static void main(String[] args) {
        int zero = args.length;
        int[] ints = new int[3];
        long[] noLongs = null;
        Node nobody = null;
        String noText = null;
        Object[] strings = new String[2];
        Object text = "text";

        show(() -> ints[0] = 1 / zero);
        show(() -> ints[zero - 1]++);
        show(() -> ints[3] = 1);
        show(() -> strings[0] = ints);
        show(() -> strings[2] = ints);
        show(() -> ((Integer) text).intValue());
        show(() -> ((Node[]) text).clone());
        show(() -> new int[zero - 4].clone());
        show(() -> new int[1][zero - 2].clone());
        show(() -> new byte[Integer.MAX_VALUE].clone());

        show(() -> nobody.next = null);
        show(() -> nobody.next.hashCode());
        show(() -> noText.equals(text));
        show(() -> ints[0] = noLongs.length);
        show(() -> noLongs[0]++);
        show(() -> noLongs[0] = 1);
        show(() -> {
            synchronized (nobody) {
                depth++;
            }
        });
        show(text::notify);

        show(() -> System.arraycopy(null, 0, ints, 0, 0));
        show(() -> System.arraycopy(text, 0, ints, 0, 0));
        show(() -> System.arraycopy(ints, 0, text, 0, 0));
        show(() -> System.arraycopy(ints, 0, strings, 0, 0));
        show(() -> System.arraycopy(ints, -1, ints, 0, 0));
        show(() -> System.arraycopy(strings, 0, strings, -2, 0));
        show(() -> System.arraycopy(ints, 0, ints, 0, -1));
        show(() -> System.arraycopy(ints, 2, ints, 0, 2));
        show(() -> System.arraycopy(ints, 0, ints, Integer.MAX_VALUE, 2));
        show(() -> System.arraycopy(new Object[] {"fits", 1}, 0, strings, 0, 2));
        System.out.println(strings[0] + " " + strings[1]);

        try {
            Broken.value++;
        } catch (ExceptionInInitializerError error) {
            System.out.println(error.getCause() + " at " + error.getCause().getStackTrace()[0]);
        }
        show(() -> Broken.value++);

        try {
            recurse();
        } catch (StackOverflowError error) {
            StackTraceElement[] trace = error.getStackTrace();
            System.out.println(trace.length + " frames of " + trace[1] + ", deep enough: " + (depth > 2_000));
        }
    }
}
