//! Peeling: the first iterations of a loop are copied in front of it.
//! ```text
//! loop: v1 = load v0.data           v1 = load v0.data
//!       use v1                =>    use v1
//!                                   loop: use v1
//! ```
//! Whatever the first iteration loads or checks then dominates the loop, so invariant loads and checks in the loop
//! become redundant. Nothing runs that the source would not run.

use super::{Counter, Simple, for_hot_loops};
use crate::ir::{Function, Op, Place};

const LARGEST_PEELED: usize = 250;
/// Limits on flattening: iterations, nodes in all, and nodes if that may free an array.
const MOST_FLATTENED: i64 = 16;
const LARGEST_FLATTENED: usize = 100;
const LARGEST_FLATTENED_FOR_ARRAY: usize = 1200;

/// Peels one iteration of each loop that repeats a load, a check or a lock.
pub(in crate::passes) fn peel(func: &mut Function) -> bool {
    for_hot_loops(func, |func, simple| {
        let forgets_loads = simple.any(func, |node| func[node].op.acquires());
        let repeats = simple.any(func, |node| {
            let worth_it = match func[node].op {
                Op::Load(_) => !forgets_loads,
                op => matches!(op, Op::Guard(..) | Op::Length | Op::Lock(_)),
            };
            worth_it && func[node].args.iter().all(|&arg| simple.is_invariant(arg))
        });
        let pays = repeats && simple.trips(func) >= 3.0 && func.size(&simple.each.blocks) <= LARGEST_PEELED;
        pays && peel_times(func, simple, 1)
    })
}

/// Peels every iteration of a loop with a small, constant count. Its indices become constants.
pub(in crate::passes) fn flatten(func: &mut Function) -> bool {
    for_hot_loops(func, |func, simple| {
        let Some(counter) = Counter::find(func, simple.cfg, &simple.each) else { return false };
        let Some((start, limit)) = func.bits(func.passed(simple.entry, counter.index)).zip(func.bits(counter.limit))
        else {
            return false;
        };
        let trips = (limit + i64::from(counter.inclusive) - start + counter.step - 1).max(0) / counter.step;
        let indexes_new_array = simple.any(func, |node| {
            matches!(func[node].op, Op::Load(Place::Element(_)) | Op::Store(Place::Element(_)))
                && matches!(func[func[node].args[0]].op, Op::New { .. })
        });
        let largest = if indexes_new_array { LARGEST_FLATTENED_FOR_ARRAY } else { LARGEST_FLATTENED };
        let is_small = trips <= MOST_FLATTENED && trips as usize * func.size(&simple.each.blocks) <= largest;
        // The last copy is the test that ends the loop.
        is_small && counter.cannot_overflow(func) && peel_times(func, simple, trips as usize + 1)
    })
}

fn peel_times(func: &mut Function, simple: &Simple, times: usize) -> bool {
    let copies = simple.chain(func, times, 1.0 / simple.trips(func).max(1.0), simple.entry, simple.each.header);
    func.repair(&simple.each.blocks, &copies);
    true
}
