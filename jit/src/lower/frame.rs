//! Keeps references and lock tokens where the runtime can find and change them.
//!
//! Each has a slot in the frame. Around a cold helper it is stored and loaded again in the cold block. Around a call
//! it is stored once, and loaded only when next used. So no register holds one across a safepoint.

use super::{Lowering, TRUSTED, machine_type};
use crate::ir::{Block, Cfg, Constant, Function, Holds, Liveness, Op, REF, Type, Value};
use crate::machine::{Hold, Safepoint, Source, ViewedLock};
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_entity::SecondaryMap;
use cranelift_frontend::{FunctionBuilder, Variable};
use mbvm_vm::Kind;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Where the current contents of a reference or token are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whereabouts {
    Register,
    Both,
    Slot,
}

/// More references and tokens than this are not worth keeping in registers.
const CROWD: usize = 24;

pub(super) struct Frame {
    area: clif::StackSlot,
    slot_count: u32,
    slots: SecondaryMap<Value, Option<u32>>,
    /// Slots for the numbers that a side exit passes, shared by all exits.
    scratch: Vec<u32>,
    variables: SecondaryMap<Value, Option<Variable>>,
    liveness: Liveness,
    at_end: SecondaryMap<Block, BTreeMap<Value, Whereabouts>>,
    /// The references and tokens that may still be needed.
    pub tracked: BTreeMap<Value, Whereabouts>,
    /// The real holds, oldest first.
    pub held: Vec<Value>,
    /// How many of the block's nodes have been reached, and for each value how many when it is last needed.
    position: usize,
    needed_until: FxHashMap<Value, usize>,
    /// The object allocated since the last safepoint: stores into it need no barrier.
    pub fresh: Option<Value>,
}

fn is_tracked(func: &Function, value: Value) -> bool {
    matches!(func[value].ty, REF | Type::Hold) && !func[value].op.is_floating()
}

/// Visits each tracked value that the block needs, with the position at which it must still be there.
fn visit_needs(func: &Function, holds: &Holds, block: Block, mut visit: impl FnMut(Value, usize)) {
    let mut need = |value: Value, position: usize| is_tracked(func, value).then(|| visit(value, position));
    let body = &func.blocks[block].body;
    let mut held = holds.on_entry[block].clone();
    for (index, &node) in body.iter().enumerate() {
        if func[node].op != Op::Checkpoint {
            func[node].inputs().for_each(|input| _ = need(input, index + 1));
        }
        // An allocation or a lock may exit after its helper.
        let until = index + 1 + usize::from(matches!(func[node].op, Op::New { .. } | Op::NewLike | Op::Lock(_)));
        func[node].checkpoint.iter().flat_map(|&checkpoint| func[checkpoint].inputs()).for_each(|v| _ = need(v, until));
        if let Op::Lock(_) = func[node].op {
            need(func[node].args[0], until);
        }
        if func[node].op == Op::Unlock {
            need(func[func[node].args[0]].args[0], index + 1);
        }
        Holds::step(func, node, &mut held);
    }
    held.into_iter().flat_map(|hold| [hold, func[hold].args[0]]).for_each(|value| _ = need(value, body.len()));
}

impl Frame {
    pub fn new(b: &mut FunctionBuilder, func: &Function, cfg: &Cfg, holds: &Holds) -> Frame {
        let mut uses = Vec::new();
        cfg.order.iter().for_each(|&block| visit_needs(func, holds, block, |value, _| uses.push((value, block))));
        Frame {
            area: b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3)),
            slot_count: 0,
            slots: SecondaryMap::new(),
            scratch: Vec::new(),
            variables: SecondaryMap::new(),
            liveness: Liveness::new(func, cfg, uses),
            at_end: SecondaryMap::new(),
            tracked: BTreeMap::new(),
            held: Vec::new(),
            position: 0,
            needed_until: FxHashMap::default(),
            fresh: None,
        }
    }

    /// A slot that is current when a loop is entered stays so, since every safepoint in the loop names it.
    pub fn enter(&mut self, func: &Function, cfg: &Cfg, holds: &Holds, block: Block) {
        let whereabouts = |value: Value| {
            let mut arriving = cfg.entries(block).map(|from| self.at_end[from][&value]);
            let first = arriving.next().expect("a live value comes from somewhere");
            let agreed =
                arriving.all(|other| other == first) && (cfg.is_reducible_at(block) || first != Whereabouts::Both);
            if agreed { first } else { Whereabouts::Register }
        };
        self.tracked = self.liveness.on_entry[block].iter().map(|&value| (value, whereabouts(value))).collect();
        self.held = holds.on_entry[block].clone();
        (self.position, self.fresh) = (0, None);
        self.needed_until.clear();
        visit_needs(func, holds, block, |value, position| {
            let until = self.needed_until.entry(value).or_default();
            *until = position.max(*until);
        });
        for &next in &func.blocks[block].successors {
            self.needed_until.extend(self.liveness.on_entry[next].iter().map(|&value| (value, usize::MAX)));
        }
    }

    pub fn advance(&mut self) {
        self.position += 1;
    }

    pub fn leave(&mut self, block: Block) {
        self.at_end[block] = std::mem::take(&mut self.tracked);
    }

    /// Stops tracking what no node after the current one needs.
    pub fn drop_dead(&mut self) {
        self.tracked.retain(|value, _| self.needed_until.get(value).is_some_and(|&until| until > self.position));
    }

    pub fn finish(&self, b: &mut FunctionBuilder) -> clif::StackSlot {
        b.func.sized_stack_slots[self.area].size = self.slot_count * 8;
        self.area
    }

    fn new_slot(&mut self) -> u32 {
        self.slot_count += 1;
        self.slot_count - 1
    }

    fn slot(&mut self, value: Value) -> u32 {
        let slot = self.slots[value].unwrap_or_else(|| self.new_slot());
        *self.slots[value].insert(slot)
    }
}

impl Lowering<'_> {
    pub(super) fn define(&mut self, value: Value, lowered: clif::Value) {
        if is_tracked(self.func, value) {
            let variable = *self.frame.variables[value].insert(self.b.declare_var(types::I64));
            self.b.def_var(variable, lowered);
            self.frame.tracked.insert(value, Whereabouts::Register);
        } else {
            self.values[value] = Some(lowered);
        }
    }

    /// Must be called where the result dominates all the current node's code: it may load the value for later nodes.
    pub(super) fn get(&mut self, value: Value) -> clif::Value {
        match (self.func[value].op, self.func[value].ty) {
            (Op::Const(bits), Type::Of(Kind::Float)) => self.b.ins().f32const(f32::from_bits(bits as u32)),
            (Op::Const(bits), Type::Of(Kind::Double)) => self.b.ins().f64const(f64::from_bits(bits)),
            (Op::Const(bits), Type::Of(Kind::Int)) => self.b.ins().iconst(types::I32, i64::from(bits as u32)),
            (Op::Const(bits), _) => self.b.ins().iconst(types::I64, bits as i64),
            (Op::Root(constant), _) => {
                let root = self.address(root_address(constant));
                self.b.ins().load(types::I64, TRUSTED, root, 0)
            }
            _ => self.values[value].unwrap_or_else(|| {
                if let Some(whereabouts @ Whereabouts::Slot) = self.frame.tracked.get_mut(&value) {
                    *whereabouts = Whereabouts::Both;
                    self.reload(value);
                }
                self.b.use_var(self.frame.variables[value].expect("defined before use"))
            }),
        }
    }

    /// The value as the 64 bits of an interpreter's register.
    pub(super) fn word(&mut self, value: Value) -> clif::Value {
        let lowered = self.get(value);
        self.widen(lowered)
    }

    pub(super) fn widen(&mut self, mut value: clif::Value) -> clif::Value {
        let ty = self.b.func.dfg.value_type(value);
        if ty.is_float() {
            value = self.b.ins().bitcast(ty.as_int(), clif::MemFlagsData::new(), value);
        }
        if ty.bits() < 64 { self.b.ins().uextend(types::I64, value) } else { value }
    }

    /// The inverse of [`Lowering::word`].
    pub(super) fn narrow(&mut self, mut word: clif::Value, ty: Type) -> clif::Value {
        let ty = machine_type(ty);
        if ty.bits() < 64 {
            word = self.b.ins().ireduce(types::I32, word);
        }
        if ty.is_float() { self.b.ins().bitcast(ty, clif::MemFlagsData::new(), word) } else { word }
    }

    fn reload(&mut self, value: Value) {
        let offset = self.frame.slot(value) as i32 * 8;
        let loaded = self.b.ins().stack_load(types::I64, types::I64, self.frame.area, offset);
        self.b.def_var(self.frame.variables[value].expect("defined"), loaded);
    }

    /// Before the walk reaches a safepoint. Storing and loading many values around each would make the code quadratic.
    pub(super) fn spill_if_crowded(&mut self) {
        self.frame.drop_dead();
        if self.tracked_where(|whereabouts| whereabouts != Whereabouts::Slot).len() > CROWD {
            self.spill();
            self.leave_in_slots();
        }
    }

    /// Paths that meet agree that everything is in a register or, if that would be too much, in its slot.
    pub(super) fn settle_for(&mut self, merge: Block) {
        if self.frame.liveness.on_entry[merge].len() > CROWD {
            self.frame.drop_dead();
            self.spill();
            return self.leave_in_slots();
        }
        for value in self.frame.liveness.on_entry[merge].clone() {
            self.get(value);
        }
    }

    /// Writes every tracked value that its slot lacks.
    pub(super) fn spill(&mut self) {
        for value in self.tracked_where(|whereabouts| whereabouts == Whereabouts::Register) {
            let (lowered, offset) = (self.get(value), self.frame.slot(value) as i32 * 8);
            self.b.ins().stack_store(types::I64, lowered, self.frame.area, offset);
        }
    }

    /// After a cold safepoint, which must leave everything where the common path has it.
    pub(super) fn reload_registers(&mut self) {
        self.tracked_where(|whereabouts| whereabouts != Whereabouts::Slot)
            .into_iter()
            .for_each(|value| self.reload(value));
    }

    /// After a call.
    pub(super) fn leave_in_slots(&mut self) {
        self.frame.tracked.values_mut().for_each(|whereabouts| *whereabouts = Whereabouts::Slot);
    }

    fn tracked_where(&self, test: impl Fn(Whereabouts) -> bool) -> Vec<Value> {
        self.frame.tracked.iter().filter(|&(_, &whereabouts)| test(whereabouts)).map(|(&value, _)| value).collect()
    }

    /// Where the runtime finds a constant or a spilled value.
    pub(super) fn source(&mut self, value: Value) -> Option<Source> {
        match self.func[value].op {
            Op::Const(bits) => Some(Source::Bits(bits)),
            Op::Root(constant) => Some(Source::Root(root_address(constant))),
            _ => is_tracked(self.func, value).then(|| Source::Slot(self.frame.slot(value))),
        }
    }

    /// Writes a number to the scratch slot with this index.
    pub(super) fn pass_number(&mut self, value: Value, index: usize) -> Source {
        if index == self.frame.scratch.len() {
            let slot = self.frame.new_slot();
            self.frame.scratch.push(slot);
        }
        let (slot, lowered) = (self.frame.scratch[index], self.get(value));
        self.b.ins().stack_store(types::I64, lowered, self.frame.area, slot as i32 * 8);
        Source::Slot(slot)
    }

    /// Describes the frame as it is after [`Lowering::spill`].
    pub(super) fn describe(&mut self) -> Safepoint {
        let (func, held) = (self.func, self.frame.held.clone());
        let references = self.tracked_where(|_| true).into_iter().filter(|&value| func[value].ty == REF);
        let roots = references.map(|value| self.frame.slot(value)).collect();
        let mut hold = |&hold: &Value| Hold {
            object: self.source(func[hold].args[0]).expect("a reference"),
            token: self.frame.slot(hold),
        };
        let holds = held.iter().map(&mut hold).collect();
        let view = |note: &crate::ir::LockNote| ViewedLock {
            frame: note.frame,
            hold: note.hold.and_then(|hold| held.iter().position(|&other| other == func.resolve(hold))),
            class: note.class,
        };
        let locks = func.source_locks.get(&self.node).into_iter().flatten().map(view).collect();
        Safepoint { roots, holds, positions: func.path(self.node), locks, exit: None }
    }
}

fn root_address(constant: Constant) -> usize {
    match constant {
        Constant::Literal(literal) => literal.root.address(),
        Constant::Static(field) => field.address(),
    }
}
