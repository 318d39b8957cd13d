//! How bad `.mbc` text is refused.

use mbvm_vm::bytecode::limits;
use mbvm_vm::parse_classes;

use crate::{in_method, try_parse};

fn errors(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| format!("{}\n\n", try_parse(&text).expect_err(&text))).collect()
}

#[test]
fn errors_in_a_body_point_at_the_cause() {
    let bodies = [
        "\tMonitorEntr",
        "loop: goto lop",
        "istore count\niload cuont",
        "aload this",
        "iload",
        "iadd 1",
        "a: nop\na: nop",
        "goto end\nend:",
        "bipush 128",
        "ldc 3000000000",
        "ldc 1e999",
        "ldc \"open",
        r#"ldc "é\q""#,
        "ldc System.out",
        "new java/lang/Object",
        "new int[]",
        "multianewarray int[] 2",
        "invokestatic <init>",
        "lookupswitch { 1: a, 1: a }",
        "lookupswitch { 1: a }",
        "a: nop\ncatch any from a to a goto a",
        "return\nmethod void g() {",
        "",
    ];
    insta::assert_snapshot!(errors(bodies.map(in_method)));
}

#[test]
fn errors_in_declarations_point_at_the_cause() {
    let texts = [
        "",
        "clas A {}",
        "class A extend B {}",
        "class A {\n  field int x\n",
        "class A { feild int x }",
        "class A { volatile method void f() }",
        "class A { field void x }",
        "class A { field int x = 1 }",
        "class A { static field byte x = 200 }",
        "class A { field int x\nfield int x }",
        "class A { method f() }",
        "class A { method void f() }",
        "class A { method void f(int a, int a) }",
        "class A { method int <init>() { return } }",
        "class A { nest other.B }",
        "class `../A` {}",
        "import a.A\nclass A {}",
    ];
    insta::assert_snapshot!(errors(texts.map(String::from)));
}

#[test]
fn another_encoding_is_refused_with_its_line() {
    insta::assert_snapshot!(parse_classes("a.mbc", b"class A {}\n; caf\xe9").unwrap_err());
}

#[test]
fn each_limit_admits_its_size_and_no_more() {
    type Text = fn(usize) -> String;
    let cases: [(usize, Text, &str); 6] = [
        (limits::METHOD_LENGTH, |n| in_method(&"nop\n".repeat(n)), "at most 65535 instructions"),
        (limits::DIMENSIONS, |n| in_method(&format!("checkcast int{}", "[]".repeat(n))), "at most 255 dimensions"),
        (
            limits::PARAMETERS,
            |n| in_method(&format!("invokestatic g({})", vec!["int"; n].join(","))),
            "at most 255 slots",
        ),
        (limits::NAME_BYTES, |n| format!("class {} {{}}", "a".repeat(n)), "invalid name"),
        (limits::LOCALS, |n| in_method(&format!("lstore {}", n - 2)), "too many locals"),
        (limits::FILE_BYTES, |n| format!("class A {{}};{}", "x".repeat(n - 11)), "limit of 16 MiB"),
    ];
    for (limit, text, message) in cases {
        assert!(try_parse(&text(limit)).is_ok(), "{message}");
        assert!(try_parse(&text(limit + 1)).unwrap_err().to_string().contains(message), "{message}");
    }
}

#[test]
fn a_very_long_token_gets_a_short_error() {
    for line in [format!("ldc \"{}", "x".repeat(1 << 20)), "é".repeat(1 << 20), format!("ldc {}", "1".repeat(1 << 20))]
    {
        let error = try_parse(&in_method(&line)).unwrap_err().to_string();
        assert!(error.len() < 2000, "{} bytes", error.len());
    }
}
