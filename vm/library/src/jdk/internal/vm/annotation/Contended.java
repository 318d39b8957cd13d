package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Asks for padding around a field, a named group of fields, or all the fields of a class. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Contended {
    String value() default "";
}
