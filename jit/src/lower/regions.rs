//! Which lock paths each region needs.

use crate::ir::{Cfg, Function, Holds, LockPath, Op, Value};
use mbvm_runtime::Config;
use mbvm_vm::LockStates;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    /// Those of all its locks.
    pub states: LockStates,
    /// A token in it may be other than zero: a lock has another way in, or a safepoint may revoke the bias.
    has_tokens: bool,
}

/// The states of the mark that are worth machine code, given the flags.
pub(super) fn inlined_states(path: LockPath, config: &Config) -> LockStates {
    let (bias, light) = (config.use_biased_locking, !config.use_heavy_monitors);
    match path {
        LockPath::Seen(LockStates { biased, biasable, thin, inflated }) => {
            LockStates { biased: biased && bias, biasable: biasable && bias, thin: thin && light, inflated }
        }
        LockPath::Unpublished => LockStates { biased: bias, thin: true, ..LockStates::default() },
        LockPath::Recursive => LockStates { biased: true, ..LockStates::default() },
    }
}

impl Region {
    /// A leaf section that has only ever been biased. If its enter ends in another state, it is a side exit.
    pub fn needs_no_exit(self) -> bool {
        !self.has_tokens
    }
}

/// By the hold that names each region.
pub(super) fn survey(func: &Function, cfg: &Cfg, holds: &Holds, config: &Config) -> FxHashMap<Value, Region> {
    let mut regions = FxHashMap::<Value, Region>::default();
    for &block in &cfg.order {
        let mut held = holds.on_entry[block].clone();
        for &node in &func.blocks[block].body {
            if func[node].op.is_safepoint() {
                held.iter().for_each(|&hold| regions.entry(holds.region(hold)).or_default().has_tokens = true);
            }
            Holds::step(func, node, &mut held);
            let path = match func[node].op {
                Op::Lock(path) => path,
                Op::OsrHold(_) => LockPath::ANY,
                _ => continue,
            };
            let (region, more) = (regions.entry(holds.region(node)).or_default(), inlined_states(path, config));
            region.has_tokens |= !matches!(path, LockPath::Seen(LockStates { thin: false, inflated: false, .. }));
            region.states.biased |= more.biased;
            region.states.thin |= more.thin;
            region.states.inflated |= more.inflated;
        }
    }
    regions
}
