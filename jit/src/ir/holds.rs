//! Which locks the code really holds at each point, and the regions that holds form.

use super::{Block, Cfg, Function, Op, Type, Value};
use crate::decision::Verdict;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Holds {
    /// The holds on entry to each block, oldest first.
    pub on_entry: SecondaryMap<Block, Vec<Value>>,
    /// Links each hold towards the one that names its region.
    joined: FxHashMap<Value, Value>,
    /// The object of each region, unless its locks are on different values.
    objects: FxHashMap<Value, Option<Value>>,
}

impl Holds {
    pub fn new(func: &Function, cfg: &Cfg) -> Holds {
        let mut holds =
            Holds { on_entry: SecondaryMap::new(), joined: FxHashMap::default(), objects: FxHashMap::default() };
        for &block in &cfg.order {
            let mut held = holds.on_entry[block].clone();
            func.blocks[block].body.iter().for_each(|&node| Holds::step(func, node, &mut held));
            for &target in &func.blocks[block].successors {
                if cfg.entries(target).next() == Some(block) {
                    holds.on_entry[target] = Holds::across(func, block, target, &held);
                }
                for (index, &param) in func.blocks[target].params.iter().enumerate() {
                    if func[param].ty == Type::Hold {
                        let (a, b) = (holds.region(param), holds.region(func.passed(block, index)));
                        holds.joined.extend((a != b).then_some((a, b)));
                    }
                }
            }
        }
        for node in func.nodes_in(&cfg.order).filter(|&node| func[node].ty == Type::Hold) {
            let object = Some(func[node].args[0]);
            let agreed = holds.objects.entry(holds.region(node)).or_insert(object);
            *agreed = object.filter(|_| *agreed == object);
        }
        holds
    }

    /// Applies one node to the list of holds.
    pub fn step(func: &Function, node: Value, held: &mut Vec<Value>) {
        if func[node].ty == Type::Hold {
            held.push(node);
        } else if func[node].op == Op::Unlock {
            held.retain(|&hold| hold != func[node].args[0]);
        }
    }

    /// The same holds under the names that they have in `to`.
    pub fn across(func: &Function, from: Block, to: Block, held: &[Value]) -> Vec<Value> {
        let (passed, params) = (&func[func.terminator(from)].args, &func.blocks[to].params);
        let rename = |hold: &Value| passed.iter().zip(params).find(|(arg, _)| *arg == hold).map_or(*hold, |(_, p)| *p);
        held.iter().map(rename).collect()
    }

    pub fn region(&self, mut hold: Value) -> Value {
        while let Some(&next) = self.joined.get(&hold) {
            hold = next;
        }
        hold
    }

    /// The object that a hold is on, if its whole region locks one value.
    pub fn object(&self, func: &Function, hold: Value) -> Option<Value> {
        match func[hold].op {
            Op::Param => self.objects.get(&self.region(hold)).copied().flatten(),
            _ => Some(func[hold].args[0]),
        }
    }
}

impl Function {
    /// Removes each region whose locks are all `removable`, whole, and returns those locks. States go on naming the
    /// object, so that a side exit takes the lock.
    pub fn remove_regions(
        &mut self,
        cfg: &Cfg,
        holds: &Holds,
        verdict: Verdict,
        removable: impl Fn(&Function, Value) -> bool,
    ) -> Vec<Value> {
        let nodes = cfg.nodes(self);
        let mut locks: Vec<Value> = nodes.iter().copied().filter(|&node| self[node].ty == Type::Hold).collect();
        let kept = locks.iter().filter(|&&lock| !matches!(self[lock].op, Op::Lock(_)) || !removable(self, lock));
        let kept: FxHashSet<Value> = kept.map(|&lock| holds.region(lock)).collect();
        let goes = |hold: Value| !kept.contains(&holds.region(hold));
        locks.retain(|&lock| goes(lock));

        for &block in &cfg.order {
            for index in (0..self.blocks[block].params.len()).rev() {
                let param = self.blocks[block].params[index];
                if self[param].ty == Type::Hold && goes(param) {
                    self.remove_param(cfg, block, index);
                }
            }
        }
        for node in nodes {
            if self[node].op == Op::Unlock && goes(self[node].args[0]) {
                self.remove(node);
            }
            for lock in self[node].state.iter_mut().flat_map(|state| &mut state.locks) {
                lock.hold = lock.hold.filter(|&hold| !goes(hold));
            }
        }
        locks.iter().for_each(|&lock| self.rewrite(lock, Op::Removed(verdict), &[], Type::Void));
        locks
    }
}
