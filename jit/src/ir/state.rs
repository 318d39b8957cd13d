//! Frame states: what the interpreter needs in order to take over.

use super::{Site, Value};
use mbvm_vm::{Class, Reg};

/// The source's frames at one instruction. Frames are numbered from the outermost.
#[derive(Clone, Default)]
pub(crate) struct FrameState {
    /// Where the innermost frame resumes. Without frames, an exception is leaving the compiled method.
    pub site: Option<Site>,
    /// `(frame, register, value)`.
    pub registers: Vec<(u16, Reg, Value)>,
    /// The locks that the source holds, outermost first. A real hold that is not among them is surplus.
    pub locks: Vec<SourceLock>,
    /// Objects that the state mentions but the code never allocated.
    pub virtuals: Vec<VirtualObject>,
    /// What is being thrown at the site, unless that is already pending in the thread.
    pub exception: Option<Value>,
}

#[derive(Clone, Copy)]
pub(crate) struct SourceLock {
    pub frame: u16,
    pub object: Value,
    /// None where the lock was removed, and a side exit must take it.
    pub hold: Option<Value>,
}

/// A lock that the source holds at a safepoint. It keeps no value alive.
#[derive(Clone, Copy)]
pub(crate) struct LockNote {
    pub frame: u16,
    pub hold: Option<Value>,
    pub class: Option<&'static Class>,
}

#[derive(Clone)]
pub(crate) struct VirtualObject {
    /// The removed allocation, by which the state refers to the object.
    pub name: Value,
    pub class: &'static Class,
    /// Every instance field in the class's order, or every element.
    pub contents: Vec<Value>,
}

impl FrameState {
    /// Every value that the state mentions, the names of its virtual objects aside.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        let registers = self.registers.iter().map(|&(_, _, value)| value);
        let locks = self.locks.iter().flat_map(|lock| lock.hold.into_iter().chain([lock.object]));
        let contents = self.virtuals.iter().flat_map(|object| object.contents.iter().copied());
        let real = |value: &Value| self.virtual_index(*value).is_none();
        registers.chain(locks).chain(contents).chain(self.exception).filter(real)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let registers = self.registers.iter_mut().map(|(_, _, value)| value);
        let locks = self.locks.iter_mut().flat_map(|lock| lock.hold.iter_mut().chain([&mut lock.object]));
        let contents = self.virtuals.iter_mut().flat_map(|object| &mut object.contents);
        registers.chain(locks).chain(contents).chain(&mut self.exception)
    }

    pub fn virtual_index(&self, value: Value) -> Option<usize> {
        self.virtuals.iter().position(|object| object.name == value)
    }
}
