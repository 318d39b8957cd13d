package java.io;

/** A marker only: there is no serialization. */
public interface Serializable {}
