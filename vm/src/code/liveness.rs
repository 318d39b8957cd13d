//! Which registers are live before each instruction.
//!
//! A variable is a register together with a kind that it is read as. The verifier proves that a
//! read sees that kind on every path, so at most one variable of a register is live at a time.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use super::{Code, Pc, Reg};
use crate::bytecode::Kind;

/// One bit per variable.
type Set = SmallVec<[u64; 4]>;

pub(crate) struct Liveness {
    /// Sorted, so that the variables of one register are neighbours.
    variables: Vec<(Reg, Kind)>,
    words_per_set: usize,
    /// The set before each instruction, one after the other.
    sets: Vec<u64>,
}

impl Liveness {
    pub fn of(code: &Code) -> Liveness {
        let count = code.insts.len();
        let mut variables = Vec::new();
        let mut predecessors = vec![SmallVec::<[Pc; 4]>::new(); count];
        for (pc, inst) in (0..).zip(&code.insts) {
            inst.reads(code, |reg, kind| variables.push((reg, kind)));
            inst.successors(pc, |next| predecessors[next as usize].push(pc));
            code.handlers(pc).for_each(|handler| predecessors[handler.target as usize].push(pc));
        }
        variables.sort_unstable();
        variables.dedup();
        variables.shrink_to_fit();
        let words_per_set = variables.len().div_ceil(64);
        let mut liveness = Liveness { variables, words_per_set, sets: vec![0; words_per_set * count] };

        // Sweeping backwards, and finishing a sweep before starting the next, settles
        // structured code in a few more sweeps than its loops are deep.
        let mut pending: BTreeSet<Pc> = (0..count as Pc).collect();
        let mut cursor = 0;
        while let Some(&pc) = pending.range(..cursor).next_back().or(pending.last()) {
            pending.remove(&pc);
            cursor = pc;
            if liveness.update(code, pc) {
                pending.extend(&predecessors[pc as usize]);
            }
        }
        liveness
    }

    pub fn before(&self, pc: Pc) -> impl Iterator<Item = (Reg, Kind)> {
        self.members(self.set(pc).iter().copied())
    }

    pub fn across(&self, code: &Code, pc: Pc) -> impl Iterator<Item = (Reg, Kind)> {
        self.members(self.needed_after(code, pc).into_iter())
    }

    /// Recomputes the set before `pc`, and says whether it grew.
    fn update(&mut self, code: &Code, pc: Pc) -> bool {
        let mut live = self.needed_after(code, pc);
        code.insts[pc as usize].reads(code, |reg, kind| {
            let index = self.variables.partition_point(|&variable| variable < (reg, kind));
            live[index / 64] |= 1 << (index % 64);
        });
        let grew = self.set(pc) != &live[..];
        self.sets[pc as usize * self.words_per_set..][..self.words_per_set].copy_from_slice(&live);
        grew
    }

    fn needed_after(&self, code: &Code, pc: Pc) -> Set {
        let inst = &code.insts[pc as usize];
        let mut live: Set = smallvec![0; self.words_per_set];
        let mut add_edge = |target: Pc, written: Option<Reg>| {
            let mut needed = Set::from_slice(self.set(target));
            if let Some(written) = written {
                let first = self.variables.partition_point(|&(reg, _)| reg < written);
                let count = self.variables[first..].iter().take_while(|&&(reg, _)| reg == written).count();
                (first..first + count).for_each(|index| needed[index / 64] &= !(1 << (index % 64)));
            }
            live.iter_mut().zip(needed).for_each(|(word, more)| *word |= more);
        };
        inst.successors(pc, |next| add_edge(next, inst.writes()));
        code.handlers(pc).for_each(|handler| add_edge(handler.target, Some(handler.exception)));
        live
    }

    fn set(&self, pc: Pc) -> &[u64] {
        &self.sets[pc as usize * self.words_per_set..][..self.words_per_set]
    }

    fn members(&self, words: impl Iterator<Item = u64>) -> impl Iterator<Item = (Reg, Kind)> {
        words.zip(self.variables.chunks(64)).flat_map(|(mut word, variables)| {
            std::iter::from_fn(move || {
                let variable = variables.get(word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(*variable)
            })
        })
    }
}
