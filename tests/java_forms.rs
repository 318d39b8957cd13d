//! Programs given as Java source, class files and jars.

mod common;

use common::{Folder, Run, has_jdk};
use insta::assert_snapshot;

const MAIN: &str = "package app;
public class Main {
    public static void main(String[] args) {
        Runnable greet = () -> System.out.println(lib.Words.greeting() + String.join(\" \", args));
        greet.run();
        assert args.length > 0 : \"nobody to greet\";
    }
}";
const WORDS: &str = "package lib; public class Words { public static String greeting() { return \"hello \"; } }";

fn two_packages() -> Folder {
    Folder::with(&[("src/app/Main.java", MAIN), ("src/lib/Words.java", WORDS)])
}

#[test]
fn every_form_runs_the_same_program() {
    if !has_jdk("the forms of a Java program") {
        return;
    }
    let folder = two_packages();
    folder.write("manifest", "Main-Class: app.Main\nClass-Path: lib.jar\n");
    folder.write("jars/notes.txt", "");
    folder.jdk("javac", ["-d", "out", "src/app/Main.java", "src/lib/Words.java"]);
    folder.jdk("jar", ["cfm", "jars/app.jar", "manifest", "-C", "out", "app"]);
    folder.jdk("jar", ["cf", "jars/lib.jar", "-C", "out", "lib"]);
    for form in [
        "src/app/Main.java",
        "out/app/Main.class",
        "-cp out app.Main",
        "-classpath nowhere:out app/Main",
        "-cp jars/* app.Main",
        "-jar jars/app.jar",
    ] {
        assert_eq!(folder.mbvm(&format!("{form} -x you")).success(), "hello -x you\n", "{form}");
        assert_eq!(folder.mbvm(&format!("check {form}")).success(), "checked 3 classes: no problems\n", "{form}");
        folder.write("all.mbc", folder.mbvm(&format!("disasm {form}")).success());
        assert_eq!(folder.mbvm("all.mbc text").success(), "hello text\n", "{form}");
    }
    assert_snapshot!(folder.transcript(&["-ea -cp out app.Main", "-ea -da -cp out app.Main", "-jar jars/lib.jar"]));
}

#[test]
fn source_is_taken_as_java_takes_it() {
    if !has_jdk("running Java source") {
        return;
    }
    let main = |name| {
        format!("class {name} {{ public static void main(String[] a) {{ System.out.println(\"{name}\"); }} }}\r\n")
    };
    let folder = Folder::with(&[
        ("Snippet.java", &format!("\u{feff}public {}{}", main("Zebra"), main("Aardvark"))),
        ("Broken.java", "class Broken {\n    int x = \"text\";\n}\n"),
        ("Idle.java", "class Idle {}"),
    ]);
    assert_eq!(folder.mbvm("Snippet.java").success(), "Zebra\n");
    let broken = folder.mbvm("Broken.java");
    assert!(broken.status == 1 && broken.stderr.starts_with("Broken.java:2: error: "), "{broken}");
    let idle = folder.mbvm("Idle.java");
    assert!(idle.status == 1 && idle.stderr.starts_with("Error: Main method not found in Idle.java"), "{idle}");
}

#[test]
fn contended_comes_from_either_package() {
    if !has_jdk("@Contended in Java source") {
        return;
    }
    let source = "public class Pair {
        @sun.misc.Contended long a;
        @jdk.internal.vm.annotation.Contended(\"group\") long b;
        public static void main(String[] args) {}
    }";
    let text = Folder::with(&[("Pair.java", source)]).mbvm("disasm Pair.java").success();
    assert_eq!(text.matches("Contended").count(), 2, "{text}");
}

#[test]
fn what_the_library_lacks_is_named_with_its_line() {
    if !has_jdk("missing library members") {
        return;
    }
    let source = "public class Files {
        public static void main(String[] args) {
            System.out.println(\"started\");
            if (args.length > 0) new java.io.File(args[0]);
        }
    }";
    let folder = Folder::with(&[("Files.java", source)]);
    folder.jdk("javac", ["Files.java"]);
    folder.write("files.mbc", folder.mbvm("disasm Files").success());
    assert_snapshot!(folder.transcript(&["check Files", "Files", "Files x", "files.mbc"]));
}

#[test]
fn source_without_a_jdk_says_what_to_do() {
    let folder = two_packages();
    let run = Run::of(folder.command("src/app/Main.java").env("PATH", folder.path()).env_remove("JAVA_HOME"));
    assert_snapshot!(run);
}

#[test]
fn an_extension_may_be_in_capitals_if_the_file_exists() {
    if !has_jdk("extensions in capitals") {
        return;
    }
    let source =
        "package p; public class Java { public static synchronized void main(String[] a) { System.out.print(7); } }";
    let folder = Folder::with(&[("Java.JAVA", source), ("src/Java.java", source)]);
    folder.jdk("javac", ["-d", ".", "src/Java.java"]);
    folder.jdk("jar", ["cfe", "app.JAR", "p.Java", "p"]);
    folder.write("other/p/Java.CLASS", std::fs::read(folder.path().join("p/Java.class")).unwrap());
    for form in ["Java.JAVA", "other/p/Java.CLASS", "app.JAR", "p.Java"] {
        assert_eq!(folder.mbvm(form).success(), "7", "{form}");
    }
    folder
        .write("hello.MBC", "class A {\n public static synchronized method void main(String[] a) {\n return\n }\n}\n");
    assert!(folder.mbvm("explain Java.JAVA").success().starts_with("Java.main in Java.JAVA\n"));
    assert!(folder.mbvm("explain hello.MBC").success().starts_with("A.main in hello.MBC\n"));
}
