//! Compiled code at run time: where it lives, what its frames hold, and what it calls.

mod arch;
mod backend;
mod helpers;
mod side_exit;
mod walk;

pub(crate) use backend::Backend;
pub(crate) use helpers::Helper;
pub(crate) use side_exit::stress_countdown;
pub(crate) use walk::{visit_holds, visit_roots, visit_scopes};

use crate::build::Unit;
use crate::decision::{Path, Position};
use crate::driver::Jit;
use mbvm_vm::{Class, Method, Reg};
use rustc_hash::FxHashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

/// One compilation. It is never freed, since frames may go on running it after it has been replaced.
pub(crate) struct CompiledCode {
    pub jit: &'static Jit,
    pub id: u32,
    pub unit: Unit,
    /// Whether a side exit may show that a guess was wrong.
    pub speculates: bool,
    pub misses: AtomicU32,
    pub withdrawn: AtomicBool,
}

/// What the frame holds at one call.
pub(crate) struct Safepoint {
    /// The slots with references.
    pub roots: Vec<u32>,
    /// Oldest first.
    pub holds: Vec<Hold>,
    pub positions: Path,
    /// The locks that the source holds, outermost first.
    pub locks: Vec<ViewedLock>,
    pub exit: Option<Box<SideExit>>,
}

pub(crate) struct Hold {
    pub object: Source,
    /// Its slot.
    pub token: u32,
}

pub(crate) struct ViewedLock {
    pub frame: u16,
    /// Among the safepoint's holds. None if the lock was removed.
    pub hold: Option<usize>,
    pub class: Option<&'static Class>,
}

/// Where to find a value.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Slot(u32),
    Bits(u64),
    /// The address of a root.
    Root(usize),
    /// Among the side exit's objects.
    Virtual(usize),
}

/// How to turn a compiled frame into the interpreter's.
pub(crate) struct SideExit {
    /// Outermost first. None if an exception is leaving the compiled method.
    pub frames: Vec<ExitFrame>,
    /// The objects to allocate, with their contents.
    pub virtuals: Vec<(&'static Class, Vec<Source>)>,
    pub exception: Option<Source>,
    /// Taking it shows that a guess was wrong.
    pub is_miss: bool,
}

pub(crate) struct ExitFrame {
    pub position: Position,
    pub registers: Vec<(Reg, Source)>,
    pub locks: Vec<ExitLock>,
}

pub(crate) struct ExitLock {
    pub object: Source,
    /// Among the safepoint's holds. None if the lock must be taken now.
    pub hold: Option<usize>,
}

/// The entry points of methods compiled without the locks on some arguments. Until such code exists, its entry leads
/// to the ordinary method, whose locks are needless but harmless.
#[derive(Default)]
pub(crate) struct Variants {
    entries: Mutex<FxHashMap<(&'static Method, u32), &'static AtomicUsize>>,
    /// Those that have an entry but have not been asked for yet.
    wanted: Mutex<Vec<Unit>>,
}

impl Variants {
    pub fn entry(&self, method: &'static Method, confined: u32) -> &'static AtomicUsize {
        self.entries.lock().expect("no panic").entry((method, confined)).or_insert_with(|| {
            self.wanted.lock().expect("no panic").push(Unit { method, osr: None, confined });
            mbvm_runtime::low::leak(AtomicUsize::new(Variants::ordinary_entry()), 0)
        })
    }

    pub fn ordinary_entry() -> usize {
        arch::forwarder()
    }

    pub fn take_wanted(&self) -> Vec<Unit> {
        std::mem::take(&mut self.wanted.lock().expect("no panic"))
    }
}
