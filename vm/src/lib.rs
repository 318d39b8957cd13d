//! Bytecode, verifier, interpreter and class library of mbvm.

pub mod bytecode;
mod class_path;
mod diagnostic;
mod import;
mod text;

pub use bytecode::{BinaryOp, ClassDef, Cond, Kind, Storage, UnaryOp};
pub use class_path::{Added, ClassPath};
pub use diagnostic::{Diagnostic, Place, Source, nearest};
pub use text::{parse_classes, print_class};
