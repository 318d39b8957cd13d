package org.openjdk.jol.vm;

/** How this VM lays out objects. Sizes are in bytes. */
public interface VirtualMachine {
    /** A summary to print. */
    String details();

    /** The size of the object itself, without those that it refers to. */
    long sizeOf(Object object);

    int objectAlignment();

    int objectHeaderSize();

    int arrayHeaderSize();
}
