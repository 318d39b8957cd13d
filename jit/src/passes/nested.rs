//! Nested locks: a region inside another on the same object goes.
//! ```text
//! v1 = lock v0          v1 = lock v0
//! v2 = lock v0          ; nested
//! unlock v2       =>
//! unlock v1             unlock v1
//! ```
//! The outer region outlasts the inner, so the inner one excludes nobody and orders nothing.

use crate::decision::{Subject, Verdict, Why};
use crate::ir::{Cfg, Function, Holds, LockPath, Op, Value};
use rustc_hash::FxHashMap;

pub(super) fn run(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let holds = Holds::new(func, &cfg);
    let mut outer_of = FxHashMap::<Value, Value>::default();
    for &block in &cfg.order {
        let mut held = holds.on_entry[block].clone();
        for &node in &func.blocks[block].body {
            if let Op::Lock(_) = func[node].op {
                let same_object = |hold: &&Value| holds.object(func, **hold) == Some(func[node].args[0]);
                outer_of.extend(held.iter().find(same_object).map(|&outer| (node, outer)));
            }
            Holds::step(func, node, &mut held);
        }
    }
    let is_inner =
        |func: &Function, lock| outer_of.contains_key(&lock) || func[lock].op == Op::Lock(LockPath::Recursive);
    let removed = func.remove_regions(&cfg, &holds, Verdict::Nested, is_inner);
    for &lock in &removed {
        let outer = outer_of.get(&lock).copied().unwrap_or(lock);
        func.decide(func[lock].site, Subject::Merge, Why::Nested(func.path(outer)));
    }
    !removed.is_empty()
}
