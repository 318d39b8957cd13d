//! Field offsets and instance sizes. The expected ones were read from HotSpot 17.

use mbvm_vm::{Classes, ContendedOptions};

use crate::{program, program_with};

fn layout(classes: &Classes, class: &str) -> String {
    let class = classes.load(class).unwrap();
    let mut fields: Vec<_> = class.instance_fields().collect();
    fields.sort_by_key(|field| field.offset());
    let fields: String = fields.iter().map(|field| format!("{}{} ", field.name, field.offset())).collect();
    format!("{fields}={}", class.instance_size())
}

#[test]
fn fields_go_widest_first_and_fill_gaps() {
    let text = "class Empty {}; class Int {; field int i; }; class Long {; field long l; static field long s; }
                class Mixed {; field byte b; field Object r; field int i; field long l; field short s; }
                class Filler extends Long {; field int i; }";
    let of = |class| layout(&program(text), class);
    assert_eq!(of("Empty"), "=16");
    assert_eq!(of("Int"), "i12 =16");
    assert_eq!(of("Long"), "l16 =24");
    assert_eq!(of("Mixed"), "i12 l16 s24 b26 r28 =32");
    assert_eq!(of("Filler"), "i12 l16 =24");
}

#[test]
fn contended_fields_and_classes_are_padded_unless_a_flag_forbids_it() {
    let text = r#"
        class One {; @Contended field long a; }
        class Mid {; field long a; @Contended field long b; field long c; }
        class MidHeir extends Mid {; field long d; }
        class Two {; @Contended field long a; @Contended field long b; }
        class Groups {; @Contended("g") field long a; @Contended("g") field long b; @Contended("h") field long c; field long d; }
        @Contended class All {; field long a; field long b; }
        class AllHeir extends All {; field long c; }
        @Contended class Both {; field long a; @Contended field long b; }"#;
    let table = [
        ("One", "a16 =24", "a144 =280", "a272 =536"),
        ("Mid", "a16 b24 c32 =40", "a16 c24 b160 =296", "a16 c24 b288 =552"),
        ("MidHeir", "a16 b24 c32 d40 =48", "a16 c24 b160 d296 =304", "a16 c24 b288 d552 =560"),
        ("Two", "a16 b24 =32", "a144 b280 =416", "a272 b536 =800"),
        ("Groups", "a16 b24 c32 d40 =48", "d16 a152 b160 c296 =432", "d16 a280 b288 c552 =816"),
        ("All", "a16 b24 =32", "a144 b152 =288", "a272 b280 =544"),
        ("AllHeir", "a16 b24 c32 =40", "a144 b152 c288 =296", "a272 b280 c544 =552"),
        ("Both", "a16 b24 =32", "a144 b280 =416", "a272 b536 =800"),
    ];
    let open = ContendedOptions { restrict: false, ..ContendedOptions::default() };
    let (restricted, disabled) = (program(text), program_with(text, ContendedOptions { enable: false, ..open }));
    let (padded, widely) =
        (program_with(text, open), program_with(text, ContendedOptions { padding_width: 256, ..open }));
    for (class, ignored, narrow, wide) in table {
        let found = [&restricted, &disabled, &padded, &widely].map(|classes| layout(classes, class));
        assert_eq!(found, [ignored, ignored, narrow, wide], "{class}");
    }
}

#[test]
fn the_collector_is_told_of_inherited_references() {
    let text =
        "class A {; field Object a; static field Object s; }; class B extends A {; field long l; field int[] b; }";
    let class = program(text).load("B").unwrap();
    assert_eq!(class.shape.reference_offsets(), [12, 24]);
}
