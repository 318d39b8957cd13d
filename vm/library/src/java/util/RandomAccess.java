package java.util;

/** Marks a list with constant-time indexing. */
public interface RandomAccess {}
