//! The optimizing compiler of mbvm, on Cranelift. So far only its interface exists.

mod options;

use mbvm_vm::{Method, Pc, Vm};
pub use options::{Action, Directive, Options};

/// The names of the passes.
pub const PASSES: &[&str] = &["build"];

/// A method that was compiled.
#[allow(missing_docs)]
pub struct Compilation {
    pub id: u32,
    pub method: &'static Method,
    pub osr: Option<Pc>,
    pub title: String,
    pub stages: Vec<(&'static str, String)>,
    pub clif: String,
}

/// What the compiler did.
#[allow(missing_docs)]
pub enum Event<'a> {
    Compiled(&'a Compilation),
    Failed { method: &'static Method, osr: Option<Pc>, cause: &'a str },
    Invalidated { id: u32, method: &'static Method, osr: Option<Pc> },
}

/// Does nothing yet, so every program is interpreted.
pub fn attach(_: &'static Vm, _: Options, _: Box<dyn Fn(Event) + Send + Sync>) {}
