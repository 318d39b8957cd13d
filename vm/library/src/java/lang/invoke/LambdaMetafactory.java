package java.lang.invoke;

/** Declared, with the rest of this package, only because javac names it when it compiles a lambda. */
public final class LambdaMetafactory {
    public static native CallSite metafactory(
            MethodHandles.Lookup caller,
            String name,
            MethodType factory,
            MethodType erased,
            MethodHandle body,
            MethodType instantiated);
}

final class CallSite {}

final class MethodHandle {}

final class MethodType {}

final class MethodHandles {
    static final class Lookup {}
}
