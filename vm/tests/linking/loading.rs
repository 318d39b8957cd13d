//! Hierarchies that are refused, access between classes, and loading from several threads.

use insta::assert_snapshot;
use mbvm_vm::{LinkErrorKind, Storage};

use crate::{findings, program};

#[test]
fn a_class_cannot_inherit_from_itself() {
    assert_snapshot!(findings("class A extends B {}; class B extends A {}; interface I extends I {}"), @"
    invalid: `B` inherits from itself through `A`
    invalid: `I` inherits from itself
    ");
}

#[test]
fn a_supertype_must_be_open_to_the_class() {
    let text = "class A extends String {}; class B extends Runnable {}; class C implements Thread {}
                class D extends Gone {}; class p.Hidden {}; class E extends p.Hidden {}
                interface S permits A {}; class F implements S {}
                class G {; public method Class getClass() {; aconst_null; areturn; }; }";
    assert_snapshot!(findings(text), @"
    invalid: `G` overrides the final method `java.lang.Object.getClass()`
    unlinked: `A` cannot extend `java.lang.String`, which is final
    unlinked: `B` cannot extend `java.lang.Runnable`, which is an interface
    unlinked: `C` cannot implement `java.lang.Thread`, which is not an interface
    unlinked: cannot find class `Gone`, which `D` inherits from
    unlinked: `E` cannot use `p.Hidden`, which is private to its package
    unlinked: `F` cannot implement `S`, which is sealed and does not permit it
    ");
}

#[test]
fn members_are_as_private_as_they_say() {
    let owner =
        "public class p.Owner {; private static field int a; static field int b; protected static field int c; }";
    let user = |header: &str, nest: &str| {
        let body = "getstatic p.Owner.a; getstatic p.Owner.b; getstatic p.Owner.c; return";
        findings(&format!("{owner}; class {header} {{; {nest}; static method void m() {{; {body}; }}; }}"))
    };
    assert_eq!(user("p.Mate", "nest p.Owner"), "");
    assert_snapshot!(user("p.Neighbour", ""), @"unlinked: `p.Neighbour` cannot use `p.Owner.a`, which is private");
    assert_snapshot!(user("Heir extends p.Owner", ""), @"
    unlinked: `Heir` cannot use `p.Owner.a`, which is private
    unlinked: `Heir` cannot use `p.Owner.b`, which is private to its package
    ");
    assert_snapshot!(user("Stranger", ""), @"
    unlinked: `Stranger` cannot use `p.Owner.a`, which is private
    unlinked: `Stranger` cannot use `p.Owner.b`, which is private to its package
    unlinked: `Stranger` cannot use `p.Owner.c`, which is protected
    ");
}

#[test]
fn subtypes_follow_javas_rules_at_any_depth() {
    let chain: String = (1..12).map(|n| format!("class C{n} extends C{} {{}}\n", n - 1)).collect();
    let classes =
        program(&format!("interface I {{}}; interface J extends I {{}}; class C0 implements J {{}}; {chain}"));
    let class = |name| classes.load(name).unwrap();
    let array = |name| classes.array_of(class(name));
    let (ints, objects) = (classes.primitive_array(Storage::Int), array("java.lang.Object"));
    let strictly_below = [
        (class("C11"), class("C10")),
        (class("C11"), class("C0")),
        (class("C11"), class("I")),
        (class("J"), classes.object()),
        (array("C3"), array("I")),
        (array("I"), objects),
        (classes.array_of(ints), objects),
        (ints, class("java.lang.Cloneable")),
    ];
    // The second round is answered from the caches.
    for (below, above) in strictly_below.repeat(2) {
        assert!(below.is_subtype_of(above) && !above.is_subtype_of(below), "{below} and {above}");
    }
    assert!(!ints.is_subtype_of(objects) && !ints.is_subtype_of(classes.primitive_array(Storage::Long)));
}

#[test]
fn threads_that_race_get_the_same_class() {
    let classes = program("class T extends java.util.Vector {}");
    let load = || classes.array_of(classes.load("T").unwrap());
    let results = std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(load)).map(|thread| thread.join().unwrap()));
    assert_eq!(results, [load(); 8]);
}

#[test]
fn nothing_loads_until_it_is_needed() {
    let classes = program("class T {; field Thread thread; method void m() {; new Error; return; }; }");
    classes.load("T").unwrap();
    assert_eq!(classes.load("Gone").unwrap_err().kind, LinkErrorKind::NoClassDefFound);
    assert_eq!(format!("{:?}", classes.loaded()), "[T, java.lang.Object]");
}
