//! Partial escape analysis: an object is only its fields, and its locks only a count, up to where it escapes.
//! ```text
//! v0 = new Span                     ; elided
//! v1 = lock v0                      branch rare, b1, b2
//! store v0.low = v9           =>    b1: v2 = new Span
//! branch rare, b1, b2                   init v2.low = v9
//! b1: store Log.last = v0               v3 = lock v2 unpublished
//!                                       store Log.last = v2
//! ```
//! Until then no other thread can see the object, so its locks exclude nobody. States describe it, and a side exit
//! allocates and locks it.
//!
//! The walk rewrites a copy of the function on the guess that an object which enters a loop virtual comes round
//! virtual. A wrong guess is added to the [`Plan`], and the walk starts again.

mod merge;
mod nodes;
mod objects;

use crate::Options;
use crate::decision::{Step, Subject, Why};
use crate::ir::{Block, Cfg, Function, Liveness, LockPath, Op, Site, Value, set_of};
use cranelift_entity::SecondaryMap;
use merge::Template;
use objects::Objects;
use rustc_hash::{FxHashMap, FxHashSet};

/// Merges whose following code may be copied in one run of the pass, and how many nodes each.
const MOST_SPLITS: usize = 4;
const MOST_SPLIT_NODES: usize = 300;

/// What earlier walks found out. It only grows, so the walks end.
#[derive(Default)]
struct Plan {
    /// `(header, allocation)`: the object must exist before this loop.
    real_before: FxHashSet<(Block, Value)>,
    /// Allocations to leave alone, and the use that needs each.
    untouched: FxHashMap<Value, Step>,
}

/// A merge at which a rare path's real object would force the common path to allocate its own.
struct Split {
    merge: Block,
    rare: Vec<Block>,
    /// The values by which later code reaches virtual objects.
    names: Vec<Value>,
}

struct Walk<'a> {
    func: Function,
    cfg: &'a Cfg,
    liveness: &'a Liveness,
    options: &'a Options,
    plan: &'a mut Plan,
    at_end: SecondaryMap<Block, Objects>,
    templates: FxHashMap<Block, Template>,
    guessed_wrong: bool,
    splits: Vec<Split>,
    /// For reports: the last store into each slot of a virtual object, and the last store of each virtual object.
    store_sites: FxHashMap<(Value, usize), Site>,
    stored: FxHashMap<Value, Step>,
}

pub(super) fn run(func: &mut Function, options: &Options) -> bool {
    let mut plan = Plan::default();
    let mut splits_left = if options.partial_escape { MOST_SPLITS } else { 0 };
    loop {
        let cfg = Cfg::new(func);
        if !func.nodes_in(&cfg.order).any(|node| matches!(func[node].op, Op::New { .. })) {
            return false;
        }
        let uses = |&block: &Block| {
            let inputs = func.blocks[block].body.iter().flat_map(|&node| func[node].inputs());
            inputs.map(move |value| (value, block))
        };
        let liveness = Liveness::new(func, &cfg, cfg.order.iter().flat_map(uses).collect());
        let mut walk = Walk {
            func: func.clone(),
            cfg: &cfg,
            liveness: &liveness,
            options,
            plan: &mut plan,
            at_end: SecondaryMap::new(),
            templates: FxHashMap::default(),
            guessed_wrong: false,
            splits: Vec::new(),
            store_sites: FxHashMap::default(),
            stored: FxHashMap::default(),
        };
        cfg.order.iter().for_each(|&block| walk.block(block));
        if walk.guessed_wrong {
            continue;
        }
        if splits_left > 0 && walk.splits.iter().any(|split| split.apply(func, &cfg, &liveness)) {
            splits_left -= 1;
            continue;
        }
        *func = walk.func;
        func.cleanup();
        reserve_for_first_lock(func);
        return true;
    }
}

impl Walk<'_> {
    fn block(&mut self, block: Block) {
        let mut objects = self.enter(block);
        let mut body = std::mem::take(&mut self.func.blocks[block].body);
        let terminator = body.pop().expect("a terminator");
        for node in body.into_iter().chain([terminator]) {
            self.func.resolve_inputs(node);
            // A jump's arguments are dealt with where it arrives.
            if self.func[node].op != Op::Jump {
                self.node(&mut objects, block, node);
            }
            self.func.blocks[block].body.push(node);
        }
        self.at_end[block] = objects;
        if let [header] = self.func.blocks[block].successors[..]
            && self.cfg.goes_back(block, header)
        {
            self.come_round(block, header);
        }
    }
}

impl Split {
    /// Gives the rare paths their own copy of the code that uses the objects.
    fn apply(&self, func: &mut Function, cfg: &Cfg, liveness: &Liveness) -> bool {
        let mut inside = set_of([self.merge]);
        let mut region = vec![self.merge];
        for &block in &cfg.dominated(self.merge)[1..] {
            let uses_them = self.names.iter().any(|&name| liveness.contains(block, name));
            if uses_them && cfg.predecessors[block].iter().all(|&from| inside.contains(from)) {
                inside.insert(block);
                region.push(block);
            }
        }
        if func.nodes_in(&region).count() > MOST_SPLIT_NODES {
            return false;
        }
        let rare: f32 = self.rare.iter().map(|&from| func.blocks[from].frequency).sum();
        let copies = func.duplicate(cfg, &region, 1, rare / func.blocks[self.merge].frequency);
        self.rare.iter().for_each(|&from| func.redirect(from, copies[0].blocks[&self.merge]));
        func.repair(&region, &copies);
        func.cleanup();
        true
    }
}

/// How often the allocations and the locks of each site run.
pub(super) fn frequencies(func: &Function) -> FxHashMap<(Site, Subject), f32> {
    let mut frequencies = FxHashMap::default();
    for block in Cfg::new(func).order {
        for &node in &func.blocks[block].body {
            let subject = match func[node].op {
                Op::New { .. } => Subject::Allocation,
                Op::Lock(_) => Subject::Lock,
                _ => continue,
            };
            *frequencies.entry((func[node].site, subject)).or_default() += func.blocks[block].frequency;
        }
    }
    frequencies
}

/// Notes the sites whose work has moved to rare paths since it had the [`frequencies`] `before`.
pub(super) fn explain_partial(func: &mut Function, before: &FxHashMap<(Site, Subject), f32>) {
    for (key, frequency) in frequencies(func) {
        if before.get(&key).is_some_and(|&before| frequency < 0.3 * before)
            && let Some(Why::Escapes(allocation, route)) = func.decisions.get(&key).cloned()
        {
            func.decide(key.0, key.1, Why::EscapesRarely(allocation, route));
        }
    }
}

/// An object that is published and then locked at once is allocated with its bias, which saves that lock its atomic.
fn reserve_for_first_lock(func: &mut Function) {
    for block in Cfg::new(func).order {
        let mut fresh = FxHashSet::default();
        for node in func.blocks[block].body.clone() {
            match func[node].op {
                Op::New { .. } => _ = fresh.insert(node),
                Op::Call(_) => fresh.clear(),
                Op::Lock(LockPath::Seen(seen)) if seen.biasable && fresh.contains(&func[node].args[0]) => {
                    let object = func[node].args[0];
                    if let Op::New { biased, .. } = &mut func[object].op {
                        *biased = true;
                    }
                }
                _ => {}
            }
        }
    }
}
