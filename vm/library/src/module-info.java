/** Lets javac compile the library as its own system classes. The VM has no modules. */
module java.base {}
