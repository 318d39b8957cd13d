//! Lock coarsening: neighbouring regions on one object become one region.
//! ```text
//! unlock v1
//! v2 = add v3, 1       =>    v2 = add v3, 1
//! v4 = lock v0               ; coarsened
//! ```
//! A *gap* is the code that every path reaches from an unlock of the object, and from which some path reaches its
//! next lock, past no [`Barrier`]. The hold is kept through the gap and released on the edges that leave it. The
//! result is a run that the source allowed: one in which nobody took the lock in the gap. A side exit in the gap finds
//! a hold that its state does not name, and releases it.
//!
//! A gap may go round a short loop that locks in every iteration. That lock then becomes a countdown, at whose end
//! the thread unlocks, polls and locks again. So the lock is never taken where the source would not take it.

use crate::Options;
use crate::decision::{Barrier, Subject, Verdict, Why};
use crate::ir::{Block, Callee, Cfg, Function, Holds, INT, LockPath, Loop, Op, Test, Type, Value, Variable};
use cranelift_entity::{EntitySet, SecondaryMap};
use mbvm_vm::{BinaryOp, Cond, Kind};
use rustc_hash::FxHashMap;

/// The most nodes that one chunk of iterations may run.
const CHUNK_BUDGET: u32 = 4096;
/// How far back to look for the region that a lock could not join.
const EXPLAINED_NODES: usize = 500;

/// A loop that a gap may go round.
struct Chunk {
    each: Loop,
    object: Value,
    /// The lock that every iteration takes.
    lock: Value,
    /// Passes through the loop's body in each chunk, and the source's iterations in each pass.
    passes: u32,
    iterations: u32,
}

struct Gaps<'a> {
    cfg: &'a Cfg,
    holds: Holds,
    /// By the poll in the loop's header.
    chunks: FxHashMap<Value, Chunk>,
    /// The object that every path has just released, on entry to each block. Absent until a path is known.
    released: SecondaryMap<Block, Option<Option<Value>>>,
    /// The blocks that a gap enters.
    open: EntitySet<Block>,
}

pub(super) fn run(func: &mut Function, options: &Options) -> bool {
    let cfg = Cfg::new(func);
    let chunks = cfg.innermost_loops().into_iter().filter_map(|each| Chunk::find(func, &cfg, each, options)).collect();
    let holds = Holds::new(func, &cfg);
    let mut gaps = Gaps { cfg: &cfg, holds, chunks, released: SecondaryMap::new(), open: EntitySet::new() };
    gaps.find_released(func);
    gaps.find_open(func);
    let changed = gaps.close(func);
    if !changed {
        gaps.explain_the_rest(func);
    }
    changed
}

/// Whether the code's size limits how long it runs.
pub(super) fn is_bounded(func: &Function, blocks: &[Block]) -> bool {
    func.nodes_in(blocks).all(|node| match func[node].op {
        Op::New { .. } | Op::NewLike => func[node].args.iter().take(1).all(|&length| func.bits(length).is_some()),
        Op::Call(callee) => callee == Callee::ThrowFailedCheck,
        op => !matches!(op, Op::Copy(_) | Op::EqualBytes),
    })
}

fn barrier(op: Op) -> Option<Barrier> {
    match op {
        // It only allocates the exception, and runs no Java code.
        Op::Call(Callee::ThrowFailedCheck) => None,
        Op::Call(callee) => Some(callee.method().map_or(Barrier::Runtime, Barrier::Call)),
        Op::Lock(_) | Op::Unlock => Some(Barrier::OtherLock),
        Op::Poll(_) => Some(Barrier::Loop),
        _ => op.acquires().then_some(Barrier::Volatile),
    }
}

impl Gaps<'_> {
    /// What is released after the node, and whether the node is the lock that ends a gap.
    fn step(&self, func: &Function, node: Value, released: Option<Value>) -> (Option<Value>, bool) {
        match func[node].op {
            Op::Unlock => (self.holds.object(func, func[node].args[0]), false),
            Op::Lock(LockPath::Seen(_)) => (None, released == Some(func[node].args[0])),
            Op::Poll(_) => {
                (released.filter(|&object| self.chunks.get(&node).is_some_and(|c| c.object == object)), false)
            }
            op => (released.filter(|_| barrier(op).is_none()), false),
        }
    }

    fn find_released(&mut self, func: &Function) {
        self.released[Function::ENTRY] = Some(None);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.cfg.order {
                let body = func.blocks[block].body.iter();
                let at_end =
                    body.fold(self.released[block].flatten(), |released, &node| self.step(func, node, released).0);
                for &next in &func.blocks[block].successors {
                    let agreed = at_end.filter(|_| self.released[next].is_none_or(|other| other == at_end));
                    changed |= self.released[next].replace(agreed) != Some(agreed);
                }
            }
        }
    }

    fn find_open(&mut self, func: &Function) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in self.cfg.order.iter().rev() {
                if self.reaches_lock(func, block, 0, self.released[block].flatten()) {
                    changed |= self.open.insert(block);
                }
            }
        }
    }

    /// Whether a gap that is open before the block's node `index` can end at a lock.
    fn reaches_lock(&self, func: &Function, block: Block, index: usize, released: Option<Value>) -> bool {
        for &node in &func.blocks[block].body[index..] {
            match self.step(func, node, released) {
                (_, true) => return true,
                (Some(_), _) if func[node].op != Op::Unlock => {}
                _ => return false,
            }
        }
        func.blocks[block].successors.iter().any(|&next| self.open.contains(next))
    }

    fn close(&self, func: &mut Function) -> bool {
        // Decide first: each lock that goes, with the hold that arrives if that is known within the block.
        let (mut hold, mut unlocks, mut locks, mut leaving) =
            (Variable::new(Type::Hold), Vec::new(), Vec::new(), Vec::new());
        for &block in &self.cfg.order {
            let mut kept = self.open.contains(block).then_some(None);
            for (index, &node) in func.blocks[block].body.iter().enumerate() {
                let released = self.step(func, node, None).0;
                if func[node].op == Op::Unlock && self.reaches_lock(func, block, index + 1, released) {
                    kept = Some(Some(func[node].args[0]));
                    unlocks.push(node);
                } else if matches!(func[node].op, Op::Lock(_)) {
                    locks.extend(kept.take().map(|arriving| (block, node, arriving)));
                }
            }
            if let Some(kept) = kept {
                kept.into_iter().for_each(|value| hold.define(block, value));
                leaving.extend(func.blocks[block].successors.iter().filter(|&&next| !self.open.contains(next)));
            }
        }

        for block in leaving {
            let kept = hold.at_start(func, self.cfg, block);
            let unlock = func.make(Op::Unlock, &[kept], Type::Void, func[func.blocks[block].body[0]].site);
            func.blocks[block].body.insert(0, unlock);
        }
        let arrive = |(block, lock, arriving): (Block, Value, Option<Value>)| {
            (block, lock, arriving.unwrap_or_else(|| hold.at_start(func, self.cfg, block)))
        };
        let locks: Vec<_> = locks.into_iter().map(arrive).collect();
        let mut countdowns = Vec::new();
        for (block, lock, kept) in locks {
            let goes_round =
                |(_, chunk): &(&Value, &Chunk)| chunk.lock == lock && self.open.contains(chunk.each.header);
            if let Some((&poll, chunk)) = self.chunks.iter().find(goes_round) {
                countdowns.push((chunk, poll, block, kept));
                continue;
            }
            func.decide(func[lock].site, Subject::Merge, Why::Coarsened);
            func.replace(lock, kept);
            func.rewrite(lock, Op::Removed(Verdict::Coarsened), &[], Type::Void);
        }
        countdowns
            .into_iter()
            .for_each(|(chunk, poll, block, kept)| chunk.count_down(func, self.cfg, poll, block, kept));
        unlocks.iter().for_each(|&unlock| func.remove(unlock));
        !unlocks.is_empty()
    }

    /// Walks back from the block's node `index`, by the likeliest edges, to an unlock of the object. Returns the
    /// barrier that comes first after that.
    fn barrier_before(
        &self,
        func: &Function,
        block: Block,
        index: usize,
        object: Value,
        goes_round: bool,
    ) -> Option<(Barrier, Value)> {
        let likeliest = |&block: &Block| {
            let frequency = |from: &Block| func.blocks[*from].frequency;
            let edges = self.cfg.predecessors[block].iter().copied();
            edges
                .filter(|&from| goes_round || !self.cfg.goes_back(from, block))
                .max_by(|a, b| frequency(a).total_cmp(&frequency(b)))
        };
        let earlier = std::iter::successors(likeliest(&block), likeliest);
        let bodies =
            std::iter::once(&func.blocks[block].body[..index]).chain(earlier.map(|b| &func.blocks[b].body[..]));
        let mut between = None;
        for &node in bodies.flat_map(|body| body.iter().rev()).take(EXPLAINED_NODES) {
            if func[node].op == Op::Unlock && self.step(func, node, None).0 == Some(object) {
                return between;
            }
            between = barrier(func[node].op).map(|found| (found, node)).or(between);
        }
        None
    }

    /// For each lock that follows a region on its object, records the first thing between them.
    fn explain_the_rest(&self, func: &mut Function) {
        for &block in &self.cfg.order {
            for (index, lock) in func.blocks[block].body.clone().into_iter().enumerate() {
                let (Op::Lock(_), Some(&object)) = (func[lock].op, func[lock].args.first()) else { continue };
                // The previous region is in the last iteration of a loop around the lock, or else before any loop.
                let between = |goes_round| self.barrier_before(func, block, index, object, goes_round);
                if let Some((barrier, node)) = between(true).or_else(|| between(false)) {
                    func.decide_unless_decided(
                        func[lock].site,
                        Subject::Merge,
                        Why::Separated(barrier, func.path(node)),
                    );
                }
            }
        }
    }
}

impl Chunk {
    fn find(func: &Function, cfg: &Cfg, each: Loop, options: &Options) -> Option<(Value, Chunk)> {
        let (poll, iterations) = func.blocks[each.header].body.iter().find_map(|&node| match func[node].op {
            Op::Poll(iterations) => Some((node, iterations)),
            _ => None,
        })?;
        let passes = (options.coarsening_chunk / iterations).min(CHUNK_BUDGET / func.size(&each.blocks) as u32);
        if passes < 2 || !is_bounded(func, &each.blocks) {
            return None;
        }
        let lock = cfg.in_every_iteration(func, &each).find(|&node| matches!(func[node].op, Op::Lock(_)))?;
        Some((poll, Chunk { each, object: func[lock].args[0], lock, passes, iterations }))
    }

    fn count_down(&self, func: &mut Function, cfg: &Cfg, poll: Value, block: Block, kept: Value) {
        let (header, site) = (self.each.header, func[self.lock].site);
        let [full, minus_one, zero] = [self.passes as i32, -1, 0].map(|value| func.int(value));
        let left = func.add_param(header, INT);
        let index = func.blocks[block].body.iter().position(|&node| node == self.lock).expect("in its block");
        let rest = func.split_block(block, index);
        let (hold, left_after) = (func.add_param(rest, Type::Hold), func.add_param(rest, INT));

        let fewer = func.append(block, Op::Binary(BinaryOp::Add, Kind::Int), &[left, minus_one], INT, site);
        let [pause, go_on] = func.branch(block, Test::Compare(Cond::Eq, Kind::Int), &[fewer, zero], 0.01, site);
        func.jump(go_on, rest, &[kept, fewer], site);
        func.append(pause, Op::Unlock, &[kept], Type::Void, site);
        func.append(pause, func[poll].op, &[], Type::Void, site);
        let again = func.append(pause, func[self.lock].op, &[self.object], Type::Hold, site);
        func.jump(pause, rest, &[again, full], site);

        for &from in &cfg.predecessors[header] {
            let passed = if cfg.goes_back(from, header) { left_after } else { full };
            let jump = func.terminator(if from == block { rest } else { from });
            func[jump].args.push(passed);
        }
        func.decide(site, Subject::Merge, Why::Chunked(self.passes * self.iterations));
        func.replace(self.lock, hold);
        func.rewrite(self.lock, Op::Removed(Verdict::Coarsened), &[], Type::Void);
        func.remove(poll);
    }
}
