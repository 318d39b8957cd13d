//! The last pass: ties each node that may exit to its checkpoint, and drops the checkpoints that none needs, so that
//! they keep no value alive. Each safepoint keeps the list of the source's locks, for thread dumps.

use crate::Options;
use crate::ir::{Cfg, Function, LockNote, Op, REF, SourceLock, Type};
use cranelift_entity::EntitySet;

pub(super) fn run(func: &mut Function, options: &Options) -> bool {
    let cfg = Cfg::new(func);
    if options.deoptimize_a_lot {
        add_stress_exits(func, &cfg);
    }
    name_held_objects(func, &cfg);
    let is_leaf = !func.nodes_in(&cfg.order).any(|node| matches!(func[node].op, Op::Call(_)));
    let resume_points = func.resume_points(&cfg);
    let mut needed = EntitySet::new();
    for node in cfg.nodes(func) {
        let op = func[node].op;
        // A frame that calls nothing fits in the slack below the stack's limit.
        if op == Op::StackCheck && is_leaf {
            func.remove(node);
        }
        if op.can_exit() {
            func[node].checkpoint = resume_points[node];
            needed.extend(resume_points[node]);
        }
        if op.is_safepoint() {
            let state = resume_points[node].and_then(|checkpoint| func[checkpoint].state.as_deref());
            let note = |lock: &SourceLock| LockNote {
                frame: lock.frame,
                hold: lock.hold,
                class: state
                    .and_then(|state| Some(state.virtuals[state.virtual_index(lock.object)?].class))
                    .or(func[lock.object].known.class),
            };
            let notes = state.iter().flat_map(|state| &state.locks).map(note).collect();
            func.source_locks.insert(node, notes);
        }
    }
    for node in cfg.nodes(func) {
        if func[node].op == Op::Checkpoint && !needed.contains(node) {
            func.remove(node);
        }
    }
    true
}

/// Gives each hold that is a parameter its object as an argument, as a lock has.
fn name_held_objects(func: &mut Function, cfg: &Cfg) {
    let mut holds = Vec::new();
    for &block in &cfg.order {
        for (index, param) in func.blocks[block].params.clone().into_iter().enumerate() {
            if func[param].ty == Type::Hold {
                let object = func.add_param(block, REF);
                func[param].args.push(object);
                holds.push((block, index));
            }
        }
    }
    for (block, index) in holds {
        for &from in &cfg.predecessors[block] {
            let (jump, object) = (func.terminator(from), func[func.passed(from, index)].args[0]);
            func[jump].args.push(object);
        }
    }
}

fn add_stress_exits(func: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        for node in std::mem::take(&mut func.blocks[block].body) {
            func.blocks[block].body.push(node);
            if func[node].op == Op::Checkpoint {
                func.append(block, Op::StressExit, &[], Type::Void, func[node].site);
            }
        }
    }
}
