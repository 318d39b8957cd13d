//! Writes the stack code that has no source: default constructors, and what `invokedynamic` stands for.

use std::sync::Arc;

use super::{
    Action, Argument, Body, Constant, FieldRef, Flags, Instruction, Kind, Label, MethodDef, MethodRef, Opcode,
    Overload, Signature, Type,
};
use crate::diagnostic::Place;

/// A growing list of instructions, each of which gets the current line and place.
#[derive(Default)]
pub struct Assembler {
    pub instructions: Vec<Instruction>,
    pub line: u32,
    pub place: Place,
}

/// A forward jump that has no target yet.
#[must_use]
pub struct Pending(usize);

impl Assembler {
    pub fn emit(&mut self, opcode: Opcode, argument: Argument) {
        self.instructions.push(Instruction { opcode, argument, line: self.line, place: self.place });
    }

    pub fn op(&mut self, opcode: Opcode) {
        self.emit(opcode, opcode.implied_argument());
    }

    pub fn act(&mut self, action: Action, argument: Argument) {
        self.emit(Opcode::doing(action).expect("callers name only actions that are in the table"), argument);
    }

    pub fn constant(&mut self, constant: Constant) {
        self.emit(Opcode::Ldc, Argument::Constant(constant));
    }

    pub fn load(&mut self, kind: Kind, slot: u16) {
        self.act(Action::Load(kind), Argument::Local(slot));
    }

    pub fn store(&mut self, kind: Kind, slot: u16) {
        self.act(Action::Store(kind), Argument::Local(slot));
    }

    pub fn typed(&mut self, opcode: Opcode, ty: &Type) {
        self.emit(opcode, Argument::Type(ty.clone()));
    }

    pub fn field(&mut self, opcode: Opcode, field: &FieldRef) {
        self.emit(opcode, Argument::Field(field.clone()));
    }

    pub fn call(&mut self, opcode: Opcode, owner: &Type, name: &str, parameters: &[Type], result: Option<&Type>) {
        let overload = Overload::Exact(Signature::new(parameters, result.cloned()));
        self.emit(opcode, Argument::Method(MethodRef { owner: owner.clone(), name: name.into(), overload }));
    }

    pub fn jump(&mut self, opcode: Opcode) -> Pending {
        self.emit(opcode, Argument::None);
        Pending(self.instructions.len() - 1)
    }

    /// Points these jumps at the next instruction.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = Pending>) {
        let here = self.instructions.len() as Label;
        for Pending(index) in jumps {
            self.instructions[index].argument = Argument::Label(here);
        }
    }

    /// Returns what is on the stack, and makes a method of it all.
    pub fn into_method(mut self, flags: Flags, name: &str, signature: Signature) -> MethodDef {
        self.act(Action::Return(signature.result.as_ref().map(Type::kind)), Argument::None);
        let body = Body { instructions: self.instructions, ..Body::default() };
        MethodDef { name: name.into(), flags, signature, source: Some(Arc::new(body)), place: self.place }
    }
}
