//! The compiler's SSA form: blocks with parameters, holding nodes in the order in which they run.
//!
//! Three rules keep the passes short.
//! - Only a jump passes arguments, and the target of a branch or switch has no other predecessor. So there is
//!   always a block in which to put code for one edge.
//! - A held lock is a value, a *hold*, made by `lock` and consumed by `unlock`. The holds that block parameters join
//!   form one region, which is changed as a whole.
//! - A node that may leave compiled code has no state of its own. It resumes the interpreter at the latest
//!   `checkpoint`, and a checkpoint follows every effect that must not happen twice.

mod cfg;
mod cleanup;
mod edit;
mod holds;
mod known;
mod liveness;
mod op;
mod print;
mod state;
mod verify;

pub(crate) use cfg::{Cfg, Loop};
pub(crate) use edit::{Duplicate, Variable};
pub(crate) use holds::Holds;
pub(crate) use known::Known;
pub(crate) use liveness::Liveness;
pub(crate) use op::{Callee, Constant, LockPath, Op, Place, Test};
pub(crate) use state::{FrameState, LockNote, SourceLock, VirtualObject};

use crate::decision::{Decision, Escape, Path, Position, Subject, Why};
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use mbvm_vm::{BinaryOp, Kind, Method, Pc};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A node, and the value that it yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Block(u32);
entity_impl!(Block, "b");

/// An instruction of the source, in one chain of inlined calls.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site(u32);
entity_impl!(Site, "s");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SiteData {
    pub position: Position,
    pub caller: Option<Site>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Type {
    Void,
    Of(Kind),
    Hold,
}

pub(crate) const INT: Type = Type::Of(Kind::Int);
pub(crate) const LONG: Type = Type::Of(Kind::Long);
pub(crate) const REF: Type = Type::Of(Kind::Ref);

/// A set of values or blocks.
pub(crate) fn set_of<K: EntityRef>(members: impl IntoIterator<Item = K>) -> EntitySet<K> {
    let mut set = EntitySet::new();
    set.extend(members);
    set
}

pub(crate) type Args = SmallVec<[Value; 3]>;

#[derive(Clone)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Args,
    pub ty: Type,
    pub site: Site,
    /// What holds of a reference wherever it is used.
    pub known: Known,
    /// Present on checkpoints and exception checks.
    pub state: Option<Box<FrameState>>,
    /// Where a node that may exit resumes. Set by the last pass.
    pub checkpoint: Option<Value>,
}

impl Node {
    pub fn inputs(&self) -> impl Iterator<Item = Value> + '_ {
        self.args.iter().copied().chain(self.state.iter().flat_map(|state| state.values()))
    }

    pub fn map_inputs(&mut self, mut map: impl FnMut(Value) -> Value) {
        let in_state = self.state.iter_mut().flat_map(|state| state.values_mut());
        self.args.iter_mut().chain(in_state).for_each(|input| *input = map(*input));
    }
}

#[derive(Clone, Default)]
pub(crate) struct BlockData {
    pub params: Vec<Value>,
    /// Ends with the terminator.
    pub body: Vec<Value>,
    pub successors: SmallVec<[Block; 2]>,
    /// Estimated runs for each run of the function.
    pub frequency: f32,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub nodes: PrimaryMap<Value, Node>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub sites: PrimaryMap<Site, SiteData>,
    /// By safepoint. Set by the last pass.
    pub source_locks: FxHashMap<Value, Vec<LockNote>>,
    /// What the passes decided about each site and why. A later decision replaces an earlier one.
    pub decisions: FxHashMap<(Site, Subject), Why>,
    site_index: FxHashMap<SiteData, Site>,
    /// Constants belong to no block, and are available everywhere.
    constants: FxHashMap<(Op, Type), Value>,
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl Function {
    pub const ENTRY: Block = Block(0);
    const START: Site = Site(0);

    pub fn new(method: &'static Method, pc: Pc) -> Function {
        let mut func = Function {
            nodes: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            sites: PrimaryMap::new(),
            source_locks: FxHashMap::default(),
            decisions: FxHashMap::default(),
            site_index: FxHashMap::default(),
            constants: FxHashMap::default(),
            replacements: SecondaryMap::new(),
        };
        func.site(Position { method, pc }, None);
        func.add_block(1.0);
        func
    }

    pub fn site(&mut self, position: Position, caller: Option<Site>) -> Site {
        let data = SiteData { position, caller };
        *self.site_index.entry(data).or_insert_with(|| self.sites.push(data))
    }

    /// The instruction and the calls that led to it, innermost first.
    pub fn positions(&self, site: Site) -> impl Iterator<Item = Position> + '_ {
        std::iter::successors(Some(site), |&site| self.sites[site].caller).map(|site| self.sites[site].position)
    }

    pub fn path(&self, node: Value) -> Path {
        self.positions(self[node].site).collect()
    }

    /// How to tell the user what a node does with its argument `index`.
    pub fn escape_by(&self, node: Value, index: usize) -> Escape {
        let is_last = index + 1 == self[node].args.len();
        match self[node].op {
            Op::Store(place) | Op::Init(place) if is_last => match place {
                Place::Field(field) | Place::Static(field) => Escape::StoredIn(field),
                Place::Element(_) => Escape::StoredInArray,
            },
            Op::Guard(Test::Storable, _) | Op::Branch(Test::Storable) => Escape::StoredInArray,
            Op::Load(_) | Op::Store(_) | Op::Copy(_) | Op::EqualBytes => Escape::Indexed,
            Op::Call(callee) => callee.method().map_or(Escape::Inspected, Escape::PassedTo),
            Op::Return => Escape::Returned,
            _ => Escape::Inspected,
        }
    }

    pub fn add_block(&mut self, frequency: f32) -> Block {
        self.blocks.push(BlockData { frequency, ..BlockData::default() })
    }

    /// Makes a node that is in no block yet.
    pub fn make(&mut self, op: Op, args: &[Value], ty: Type, site: Site) -> Value {
        let known = Known::of(op);
        self.nodes.push(Node { op, args: args.into(), ty, site, known, state: None, checkpoint: None })
    }

    pub fn append(&mut self, block: Block, op: Op, args: &[Value], ty: Type, site: Site) -> Value {
        let value = self.make(op, args, ty, site);
        self.blocks[block].body.push(value);
        value
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.make(Op::Param, &[], ty, Self::START);
        self.blocks[block].params.push(param);
        param
    }

    pub fn jump(&mut self, from: Block, to: Block, args: &[Value], site: Site) {
        self.append(from, Op::Jump, args, Type::Void, site);
        self.blocks[from].successors = SmallVec::from_slice(&[to]);
    }

    /// Ends `from` with a branch to two new blocks, taken with `probability` where the test holds.
    pub fn branch(&mut self, from: Block, test: Test, args: &[Value], probability: f32, site: Site) -> [Block; 2] {
        let frequency = self.blocks[from].frequency;
        let targets = [probability, 1.0 - probability].map(|share| self.add_block(frequency * share));
        self.append(from, Op::Branch(test), args, Type::Void, site);
        self.blocks[from].successors = targets.into();
        targets
    }

    pub fn floating(&mut self, op: Op, ty: Type) -> Value {
        if let Some(&value) = self.constants.get(&(op, ty)) {
            return value;
        }
        let value = self.make(op, &[], ty, Self::START);
        self.constants.insert((op, ty), value);
        value
    }

    pub fn constant(&mut self, kind: Kind, bits: u64) -> Value {
        let bits = if matches!(kind, Kind::Int | Kind::Float) { bits as i32 as u64 } else { bits };
        self.floating(Op::Const(bits), Type::Of(kind))
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.constant(Kind::Int, value as u64)
    }

    /// The bits of a constant; those of an int are sign-extended.
    pub fn bits(&self, value: Value) -> Option<i64> {
        match self[value].op {
            Op::Const(bits) => Some(bits as i64),
            _ => None,
        }
    }

    /// An integer as a value plus a constant.
    pub fn as_sum(&self, value: Value) -> (Value, i64) {
        match (self[value].op, &self[value].args[..]) {
            (Op::Binary(BinaryOp::Add, Kind::Int | Kind::Long), &[base, offset]) => {
                self.bits(self.resolve(offset)).map_or((value, 0), |offset| (self.resolve(base), offset))
            }
            _ => (value, 0),
        }
    }

    pub fn kind(&self, value: Value) -> Kind {
        match self[value].ty {
            Type::Of(kind) => kind,
            ty => unreachable!("{value} is {ty:?}"),
        }
    }

    pub fn terminator(&self, block: Block) -> Value {
        *self.blocks[block].body.last().expect("a finished block has a terminator")
    }

    /// Makes every use of `old` a use of `new`, at the latest in the next [`Function::cleanup`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self.replacements[old] = Some(new);
        }
    }

    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.replacements, value)
    }

    pub fn resolve_inputs(&mut self, node: Value) {
        self.nodes[node].map_inputs(|input| resolve(&self.replacements, input));
    }

    /// Turns a node into another, in place.
    pub fn rewrite(&mut self, node: Value, op: Op, args: &[Value], ty: Type) {
        let node = &mut self[node];
        (node.op, node.args, node.ty, node.state) = (op, args.into(), ty, None);
    }

    pub fn remove(&mut self, node: Value) {
        self.rewrite(node, Op::Nothing, &[], Type::Void);
    }

    /// Records a decision about the source instruction at `site`.
    pub fn decide(&mut self, site: Site, subject: Subject, why: Why) {
        self.decisions.insert((site, subject), why);
    }

    pub fn decide_unless_decided(&mut self, site: Site, subject: Subject, why: Why) {
        self.decisions.entry((site, subject)).or_insert(why);
    }

    /// The decisions, in the order in which their sites were built.
    pub fn decisions(&self) -> Vec<Decision> {
        let mut decisions: Vec<_> = self.decisions.iter().collect();
        decisions.sort_by_key(|(key, _)| **key);
        let record = |(&(site, subject), why): (&(Site, Subject), &Why)| Decision {
            subject,
            place: self.positions(site).collect(),
            why: why.clone(),
        };
        decisions.into_iter().map(record).collect()
    }
}

fn resolve(replacements: &SecondaryMap<Value, Option<Value>>, mut value: Value) -> Value {
    while let Some(next) = replacements[value] {
        value = next;
    }
    value
}

impl std::ops::Index<Value> for Function {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value]
    }
}

impl std::ops::IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value]
    }
}
