package java.lang.annotation;

/** The supertype of annotations. */
public interface Annotation {}
