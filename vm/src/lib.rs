//! Bytecode, verifier, interpreter and class library of mbvm.

pub mod bytecode;
mod diagnostic;

pub use bytecode::{BinaryOp, ClassDef, Cond, Kind, Storage, UnaryOp};
pub use diagnostic::{Diagnostic, Place, Source, nearest};
