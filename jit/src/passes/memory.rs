//! Reuses loads, forwards stores to loads, and removes stores that are overwritten unseen.
//! ```text
//! store v0.value = v1
//! v2 = load v0.value      =>    v3 = add v1, 1
//! v3 = add v2, 1                store v0.value = v3
//! store v0.value = v3
//! ```
//! A lock that stays, a volatile access or a call forgets everything but final fields, since another thread's
//! writes may become visible there. A store goes only if nothing between it and the next could leave the code,
//! release a lock, or read it.

use crate::ir::{Block, Cfg, Function, Op, Place, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// Contents are remembered for this many locations, which keeps the pass linear.
const REMEMBERED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
struct Location {
    place: Place,
    object: Option<Value>,
    index: Option<Value>,
}

type Contents = Vec<(Location, Value)>;

/// What a loop may overwrite.
#[derive(Default)]
struct Writes {
    places: FxHashSet<Place>,
    everything: bool,
}

/// No store goes while `allocations_may_move`: one that lands between two stores could leave the code there.
pub(super) fn run(func: &mut Function, allocations_may_move: bool) -> bool {
    let cfg = Cfg::new(func);
    if !cfg.is_reducible() {
        return false;
    }
    let writes: FxHashMap<Block, Writes> =
        cfg.loops().iter().map(|each| (each.header, Writes::of(func, func.nodes_in(&each.blocks)))).collect();
    let mut at_end = SecondaryMap::<Block, Contents>::new();
    let mut changed = false;
    for &block in &cfg.order {
        let mut contents = match writes.get(&block) {
            Some(writes) => {
                let mut contents = common(cfg.entries(block).map(|from| &at_end[from]));
                writes.forget(&mut contents);
                contents
            }
            None => merge(func, &cfg, block, &at_end),
        };
        for node in func.blocks[block].body.clone() {
            func.resolve_inputs(node);
            changed |= reuse(func, node, &mut contents);
        }
        changed |= !allocations_may_move && remove_overwritten_stores(func, block);
        at_end[block] = contents;
    }
    changed
}

impl Location {
    fn of(func: &Function, node: Value) -> Option<Location> {
        let (Op::Load(place) | Op::Store(place) | Op::Init(place)) = func[node].op else { return None };
        let operands = match place {
            Place::Static(_) => 0,
            Place::Field(_) => 1,
            Place::Element(_) => 2,
        };
        let args = &func[node].args[..operands];
        (!place.is_volatile()).then(|| Location { place, object: args.first().copied(), index: args.get(1).copied() })
    }

    fn may_overlap(self, other: Location, func: &Function) -> bool {
        let is_new = |object: Value| matches!(func[object].op, Op::New { .. });
        let apart = self.object.zip(other.object).is_some_and(|(a, b)| a != b && is_new(a) && is_new(b));
        let indices_differ = self.index.zip(other.index).is_some_and(|(a, b)| {
            let ((x, c), (y, d)) = (func.as_sum(a), func.as_sum(b));
            x == y && c != d || a != b && func.bits(a).and(func.bits(b)).is_some()
        });
        self.place == other.place && !apart && !indices_differ
    }
}

impl Writes {
    fn of(func: &Function, nodes: impl Iterator<Item = Value>) -> Writes {
        let mut writes = Writes::default();
        for node in nodes {
            writes.everything |= func[node].op.acquires();
            match func[node].op {
                Op::Store(place) | Op::Init(place) => _ = writes.places.insert(place),
                Op::Copy(storage) => _ = writes.places.insert(Place::Element(storage)),
                _ => {}
            }
        }
        writes
    }

    /// A final field cannot be read before its constructor is called, so no call made after the read writes it.
    fn forget(&self, contents: &mut Contents) {
        let is_final = |place| matches!(place, Place::Field(field) if field.is_final());
        contents.retain(|(at, _)| !self.places.contains(&at.place) && (!self.everything || is_final(at.place)));
    }
}

fn common<'a>(mut all: impl Iterator<Item = &'a Contents>) -> Contents {
    let mut common = all.next().cloned().unwrap_or_default();
    all.for_each(|other| common.retain(|entry| other.contains(entry)));
    common
}

/// A location that every path knows, with different values, gets a parameter.
fn merge(func: &mut Function, cfg: &Cfg, block: Block, at_end: &SecondaryMap<Block, Contents>) -> Contents {
    let predecessors = &cfg.predecessors[block];
    let mut merged = Contents::new();
    for &(location, first) in predecessors.first().map_or(&[][..], |&from| &at_end[from]) {
        let in_path = |&from: &Block| at_end[from].iter().find(|(at, _)| *at == location).map(|&(_, value)| value);
        let Some(values) = predecessors.iter().map(in_path).collect::<Option<Vec<Value>>>() else { continue };
        if values.iter().all(|&value| value == first) {
            merged.push((location, first));
            continue;
        }
        merged.push((location, func.add_param(block, func[first].ty)));
        for (&from, value) in predecessors.iter().zip(values) {
            let jump = func.terminator(from);
            func[jump].args.push(value);
        }
    }
    merged
}

fn reuse(func: &mut Function, node: Value, contents: &mut Contents) -> bool {
    let op = func[node].op;
    if let Op::Call(callee) = op
        && callee.method().is_some_and(|method| method.is_constructor())
    {
        contents.clear();
    }
    let Some(location) = Location::of(func, node) else {
        if op.acquires() || op.has_effect() {
            Writes::of(func, std::iter::once(node)).forget(contents);
        }
        return false;
    };
    let value = if matches!(op, Op::Load(_)) {
        if let Some(&(_, value)) = contents.iter().find(|(at, _)| *at == location) {
            func.replace(node, value);
            return true;
        }
        node
    } else {
        contents.retain(|(at, _)| !at.may_overlap(location, func));
        *func[node].args.last().expect("a store has a value")
    };
    contents.drain(..contents.len().saturating_sub(REMEMBERED));
    contents.push((location, value));
    false
}

/// Checkpoints between a removed store and the next go too: resuming there would miss the store.
fn remove_overwritten_stores(func: &mut Function, block: Block) -> bool {
    let mut overwritten: Vec<(Location, usize)> = Vec::new();
    let mut changed = false;
    for index in (0..func.blocks[block].body.len()).rev() {
        let node = func.blocks[block].body[index];
        match (func[node].op, Location::of(func, node)) {
            (Op::Load(_), _) if func.resolve(node) != node => {}
            (Op::Load(_), Some(location)) => overwritten.retain(|(at, _)| !at.may_overlap(location, func)),
            (Op::Store(_), Some(location)) => {
                let Some(entry) = overwritten.iter_mut().find(|(at, _)| *at == location) else {
                    overwritten.truncate(REMEMBERED);
                    overwritten.push((location, index));
                    continue;
                };
                for between in index + 1..std::mem::replace(&mut entry.1, index) {
                    let between = func.blocks[block].body[between];
                    if func[between].op == Op::Checkpoint {
                        func.remove(between);
                    }
                }
                func.remove(node);
                changed = true;
            }
            (Op::Checkpoint | Op::Removed(_) | Op::Nothing, _) => {}
            (op, _) if op.is_pure() => {}
            _ => overwritten.clear(),
        }
    }
    changed
}
