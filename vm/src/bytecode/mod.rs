//! Classes as written: names are still text, nothing is resolved and nothing is verified.
//!
//! The `.mbc` parser and the class-file importer both produce this model, and the linker consumes it.

mod body;
mod class;
pub mod limits;
mod opcode;
mod operation;
mod types;

pub use body::{Argument, Body, Catch, Constant, FieldRef, Instruction, Label, MethodRef, Overload};
pub use class::{BodySource, ClassDef, Contended, FieldDef, Flags, MethodDef, Origin};
pub use opcode::{Action, Format, Invoke, Opcode};
pub use operation::{BinaryOp, Cond, Kind, Storage, UnaryOp};
pub use types::{Name, Signature, Type};
