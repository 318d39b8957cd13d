//! The IR's invariants, checked after each pass under `-XX:+VerifyIR`.

use super::{Block, Cfg, FrameState, Function, Holds, Op, Type, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use mbvm_vm::Classes;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

impl Function {
    /// Checks SSA form, the shape of edges, frame states, and that locks balance on every path.
    pub fn verify(&self, classes: &Classes) -> Result<(), String> {
        let cfg = Cfg::new(self);
        let (homes, holds) = (cfg.homes(self), Holds::new(self, &cfg));
        let resume_points = self.resume_points(&cfg);
        let mut defined = EntitySet::new();
        for &block in &cfg.order {
            let mut held = holds.on_entry[block].clone();
            defined.extend(self.blocks[block].params.iter().copied());
            for &node in &self.blocks[block].body {
                let op = self[node].op;
                for input in self[node].inputs() {
                    let reaches =
                        defined.contains(input) && homes[input].is_some_and(|home| cfg.dominates(home, block));
                    require!(
                        self[input].op.is_floating() || reaches,
                        "{node} uses {input}, which does not dominate it"
                    );
                    require!(self[input].ty != Type::Void, "{node} uses {input}, which has no value");
                }
                if let Some(state) = &self[node].state {
                    self.verify_state(classes, node, state, &held)?;
                }
                if op.can_exit() {
                    let state = resume_points[node].and_then(|checkpoint| self[checkpoint].state.as_ref());
                    let state =
                        state.ok_or_else(|| format!("{node} may exit, but an effect follows the checkpoint"))?;
                    self.verify_state(classes, node, state, &held)?;
                }
                require!(op != Op::Unlock || held.contains(&self[node].args[0]), "{node} releases what is not held");
                require!(op != Op::Return || held.is_empty(), "{node} returns with {held:?} held");
                require!(defined.insert(node), "{node} is in two places");
                Holds::step(self, node, &mut held);
            }
            self.verify_edges(&cfg, &holds, block, &held)?;
        }
        Ok(())
    }

    fn verify_state(&self, classes: &Classes, node: Value, state: &FrameState, held: &[Value]) -> Result<(), String> {
        for hold in state.locks.iter().filter_map(|lock| lock.hold) {
            require!(held.contains(&hold), "the state of {node} names {hold}, which is not held");
        }
        let positions = state.site.into_iter().flat_map(|site| self.positions(site));
        let in_source = positions.filter_map(|at| Some(usize::from(at.method.code(classes).ok()?.held(at.pc))));
        let in_source: usize = in_source.sum();
        require!(in_source == state.locks.len(), "the state of {node} lacks some of the source's {in_source} locks");
        Ok(())
    }

    fn verify_edges(&self, cfg: &Cfg, holds: &Holds, block: Block, held: &[Value]) -> Result<(), String> {
        let terminator = &self[self.terminator(block)];
        for &target in &self.blocks[block].successors {
            let params = &self.blocks[target].params;
            if terminator.op == Op::Jump {
                let types = |values: &[Value]| values.iter().map(|&value| self[value].ty).collect::<Vec<_>>();
                require!(types(&terminator.args) == types(params), "{block} passes the wrong arguments to {target}");
            } else {
                require!(params.is_empty() && cfg.predecessors[target].len() == 1, "{block} branches to a merge");
            }
            let (mut arriving, mut expected) =
                (Holds::across(self, block, target, held), holds.on_entry[target].clone());
            arriving.sort();
            expected.sort();
            require!(arriving == expected, "{block} reaches {target} holding {arriving:?}, another path {expected:?}");
        }
        Ok(())
    }

    /// For each node, the latest checkpoint, unless an effect lies between them.
    pub fn resume_points(&self, cfg: &Cfg) -> SecondaryMap<Value, Option<Value>> {
        let mut points = SecondaryMap::<Value, Option<Value>>::new();
        for &block in &cfg.order {
            let mut arriving = cfg.predecessors[block].iter().map(|&from| points[self.terminator(from)]);
            let first = arriving.next().flatten();
            let mut latest = first.filter(|_| arriving.all(|other| other == first));
            for &node in &self.blocks[block].body {
                points[node] = latest;
                match self[node].op {
                    Op::Checkpoint => latest = Some(node),
                    op if op.has_effect() => latest = None,
                    _ => {}
                }
            }
        }
        points
    }
}
