//! Side exits: cold blocks that put a state's values in the frame and hand over to the interpreter.

use super::frame::Whereabouts;
use super::{Lowering, TRUSTED};
use crate::ir::{FrameState, Test, Value};
use crate::machine::{self, ExitFrame, ExitLock, Helper, SideExit, Source};
use cranelift_codegen::ir::{self as clif, InstBuilder, condcodes::IntCC, types};
use mbvm_vm::JavaThread;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Exits {
    shared: FxHashMap<Sharing, clif::Block>,
    unfilled: Vec<Unfilled>,
    bare_return: Option<clif::Block>,
}

/// Exits that agree on all this share a block.
#[derive(PartialEq, Eq, Hash)]
struct Sharing {
    at: Value,
    held: Vec<Value>,
    unspilled: Vec<Value>,
    is_miss: bool,
}

struct Unfilled {
    block: clif::Block,
    /// The node that has the state.
    at: Value,
    tracked: BTreeMap<Value, Whereabouts>,
    held: Vec<Value>,
    is_miss: bool,
}

impl Lowering<'_> {
    /// The block that leaves at the current node's checkpoint. A miss shows that a guess was wrong.
    pub(super) fn exit(&mut self, is_miss: bool) -> clif::Block {
        self.exit_at(self.func[self.node].checkpoint.expect("a node that may exit has a checkpoint"), is_miss)
    }

    fn exit_at(&mut self, at: Value, is_miss: bool) -> clif::Block {
        let held = self.frame.held.iter().flat_map(|&hold| [hold, self.func[hold].args[0]]);
        let needed = self.func[at].inputs().chain(held);
        let tracked: BTreeMap<_, _> =
            needed.filter_map(|value| Some((value, *self.frame.tracked.get(&value)?))).collect();
        let unspilled = tracked.iter().filter(|entry| *entry.1 == Whereabouts::Register).map(|entry| *entry.0);
        let key = Sharing { at, held: self.frame.held.clone(), unspilled: unspilled.collect(), is_miss };
        if let Some(&block) = self.exits.shared.get(&key) {
            return block;
        }
        let block = self.cold_block();
        self.exits.unfilled.push(Unfilled { block, at, tracked, held: self.frame.held.clone(), is_miss });
        self.exits.shared.insert(key, block);
        block
    }

    /// The block that returns with an exception pending and no lock to release.
    pub(super) fn bare_return(&mut self) -> clif::Block {
        let block = self.exits.bare_return.unwrap_or_else(|| self.cold_block());
        *self.exits.bare_return.insert(block)
    }

    pub(super) fn guard(&mut self, test: Test, expected: bool, args: &[Value]) {
        let (exit, next) = (self.exit(true), self.new_block());
        let (yes, no) = if expected { (next, exit) } else { (exit, next) };
        self.branch(test, args, yes, no);
        self.start(next);
    }

    pub(super) fn check_exception(&mut self) {
        let has_frames = self.func[self.node].state.as_ref().is_some_and(|state| state.site.is_some());
        let leave =
            if has_frames || !self.frame.held.is_empty() { self.exit_at(self.node, true) } else { self.bare_return() };
        let pending = self.thread_word(JavaThread::PENDING);
        self.leave_if(pending, leave);
    }

    pub(super) fn take_exception(&mut self) -> clif::Value {
        let (exception, none) = (self.thread_word(JavaThread::PENDING), self.address(0));
        self.set_thread_word(JavaThread::PENDING, none);
        exception
    }

    pub(super) fn stress_exit(&mut self) {
        let (exit, countdown) = (self.exit(false), self.address(machine::stress_countdown()));
        self.b.ins().sequence_point();
        let left = self.b.ins().load(types::I32, TRUSTED, countdown, 0);
        let left = self.b.ins().iadd_imm_s(left, -1);
        self.b.ins().store(TRUSTED, left, countdown, 0);
        let due = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        self.leave_if(due, exit);
    }

    pub(super) fn fill_exits(&mut self) {
        for Unfilled { block, at, tracked, held, is_miss } in std::mem::take(&mut self.exits.unfilled) {
            self.start(block);
            self.label("side exit");
            (self.node, self.frame.tracked, self.frame.held) = (at, tracked, held);
            self.spill();
            let exit = self.side_exit(self.func[at].state.as_ref().expect("a state"), is_miss);
            let safepoint = machine::Safepoint { exit: Some(Box::new(exit)), ..self.describe() };
            let result = self.call_through_trampoline(Helper::SideExit, &[], Some(safepoint));
            self.b.ins().return_(&[result]);
        }
        if let Some(block) = self.exits.bare_return {
            self.start(block);
            let nothing = self.address(0);
            self.b.ins().return_(&[nothing]);
        }
    }

    fn side_exit(&mut self, state: &FrameState, is_miss: bool) -> SideExit {
        let (func, held) = (self.func, self.frame.held.clone());
        let mut numbers = FxHashMap::<Value, Source>::default();
        let mut source = |value: Value| {
            let count = numbers.len();
            let found = state.virtual_index(value).map(Source::Virtual).or_else(|| self.source(value));
            found.unwrap_or_else(|| *numbers.entry(value).or_insert_with(|| self.pass_number(value, count)))
        };
        let positions = state.site.into_iter().flat_map(|site| func.positions(site));
        let mut frames: Vec<ExitFrame> =
            positions.map(|position| ExitFrame { position, registers: Vec::new(), locks: Vec::new() }).collect();
        frames.reverse();
        for &(frame, register, value) in &state.registers {
            frames[usize::from(frame)].registers.push((register, source(value)));
        }
        for lock in &state.locks {
            let hold = lock.hold.map(|hold| held.iter().position(|&other| other == hold).expect("locks balance"));
            frames[usize::from(lock.frame)].locks.push(ExitLock { object: source(lock.object), hold });
        }
        let contents =
            |object: &crate::ir::VirtualObject| (object.class, object.contents.iter().map(|&v| source(v)).collect());
        let virtuals = state.virtuals.iter().map(contents).collect();
        SideExit { is_miss: is_miss && !frames.is_empty(), exception: state.exception.map(source), frames, virtuals }
    }
}
