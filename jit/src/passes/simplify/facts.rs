//! What the dominating code has computed and tested.

use super::ranges::{self, Range};
use crate::ir::{Args, Block, Cfg, Function, INT, Known, Op, REF, Test, Type, Value, set_of};
use cranelift_entity::{EntitySet, SecondaryMap};
use mbvm_vm::{Cond, Kind};
use rustc_hash::FxHashMap;

pub(super) struct Facts {
    computed: FxHashMap<(Op, Type, Args), Value>,
    tested: FxHashMap<(Test, Args), bool>,
    references: SecondaryMap<Value, Known>,
    ranges: SecondaryMap<Value, Option<Range>>,
    /// Loop counters that only grow, and never overflow.
    rising: EntitySet<Value>,
    undo: Vec<Undo>,
}

enum Undo {
    Computed((Op, Type, Args)),
    Tested((Test, Args)),
    Reference(Value, Known),
    Range(Value, Option<Range>),
}

impl Facts {
    pub fn new(func: &Function, cfg: &Cfg) -> Facts {
        let counters = cfg.loops().into_iter().filter_map(|each| crate::passes::loops::Counter::find(func, cfg, &each));
        Facts {
            computed: FxHashMap::default(),
            tested: FxHashMap::default(),
            references: SecondaryMap::new(),
            ranges: SecondaryMap::new(),
            rising: set_of(counters.filter(|counter| counter.cannot_overflow(func)).map(|counter| counter.value)),
            undo: Vec::new(),
        }
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for undo in self.undo.drain(mark..).rev() {
            match undo {
                Undo::Computed(key) => _ = self.computed.remove(&key),
                Undo::Tested(key) => _ = self.tested.remove(&key),
                Undo::Reference(value, known) => self.references[value] = known,
                Undo::Range(value, range) => self.ranges[value] = range,
            }
        }
    }

    /// Returns an earlier node with the same value, or notes this one as the first.
    pub fn number(&mut self, func: &Function, node: Value) -> Option<Value> {
        let key = (func[node].op, func[node].ty, func[node].args.clone());
        if let Some(&earlier) = self.computed.get(&key) {
            return Some(earlier);
        }
        self.computed.insert(key.clone(), node);
        self.undo.push(Undo::Computed(key));
        if func[node].ty == INT {
            self.ranges[node] = Some(ranges::of(func, node, |arg| self.range(func, arg)));
        }
        None
    }

    pub fn known(&self, func: &Function, value: Value) -> Known {
        func[value].known.and(self.references[value])
    }

    pub fn range(&self, func: &Function, value: Value) -> Range {
        let own = |value| self.ranges[value].unwrap_or_else(|| ranges::of(func, value, |_| Range::ANY));
        // More may have been learned about a sum's base since the sum was made.
        let (base, offset) = func.as_sum(value);
        own(value).intersect(own(base).plus(offset))
    }

    fn narrow(&mut self, value: Value, known: Known) {
        self.undo.push(Undo::Reference(value, self.references[value]));
        self.references[value] = self.references[value].and(known);
    }

    fn bound(&mut self, func: &Function, value: Value, range: Range) {
        self.undo.push(Undo::Range(value, self.ranges[value]));
        let range = self.range(func, value).intersect(range);
        self.ranges[value] = Some(range);
        let (base, offset) = func.as_sum(value);
        if base != value && self.range(func, base).plus(offset) != Range::ANY {
            self.bound(func, base, range.plus(-offset));
        }
    }

    /// A parameter is whatever all its arguments are.
    pub fn enter_merge(&mut self, func: &Function, cfg: &Cfg, block: Block) {
        let is_header = cfg.is_header(block);
        for (index, &param) in func.blocks[block].params.iter().enumerate() {
            let entering = || cfg.entries(block).map(|from| func.passed(from, index));
            if func[param].ty == REF {
                let all = cfg.predecessors[block].iter().map(|&from| func.passed(from, index));
                let known = all.filter(|&arg| arg != param).map(|arg| self.known(func, arg)).reduce(Known::or);
                self.narrow(param, known.unwrap_or_default());
            } else if func[param].ty == INT
                && let Some(range) = entering().map(|arg| self.range(func, arg)).reduce(Range::union)
                && (!is_header || self.rising.contains(param))
            {
                self.bound(func, param, if is_header { Range::at_least(range.low) } else { range });
            }
        }
    }

    pub fn learn(&mut self, func: &Function, test: Test, args: &[Value], outcome: bool) {
        let (key, negated) = canonical(test, args);
        if !matches!(test, Test::HasWaiters | Test::Threw)
            && self.tested.insert(key.clone(), outcome != negated).is_none()
        {
            self.undo.push(Undo::Tested(key));
        }
        match (test, outcome) {
            (Test::Compare(cond, Kind::Ref), _) if (cond == Cond::Ne) == outcome && func.bits(args[1]).is_some() => {
                self.narrow(args[0], Known::NON_NULL);
            }
            (Test::Compare(cond, Kind::Int), _) => {
                let cond = if outcome { cond } else { cond.negated() };
                let (a, b) = (self.range(func, args[0]), self.range(func, args[1]));
                self.bound(func, args[0], a.given(cond, b));
                self.bound(func, args[1], b.given(cond.swapped(), a));
            }
            (Test::Below, true) => {
                self.bound(func, args[0], Range::at_least(0));
                self.learn(func, Test::Compare(Cond::Lt, Kind::Int), args, true);
            }
            (Test::Instance(class, or_null), true) => {
                self.narrow(args[0], Known { non_null: !or_null, ..Known::instance(Some(class)) });
            }
            (Test::Exact(class), true) => self.narrow(args[0], Known::exactly(class)),
            _ => {}
        }
    }

    pub fn outcome(&self, func: &Function, test: Test, args: &[Value]) -> Option<bool> {
        let (key, negated) = canonical(test, args);
        if let Some(&outcome) = self.tested.get(&key) {
            return Some(outcome != negated);
        }
        let is_null = |index: usize| func.bits(args[index]).is_some();
        let known = |index: usize| self.known(func, args[index]);
        match test {
            Test::Compare(_, Kind::Float | Kind::Double) | Test::HasWaiters | Test::Threw => None,
            Test::Compare(cond, kind) if args[0] == args[1] => Some(cond.eval(kind, 0, 0)),
            Test::Compare(cond, Kind::Int) => self.range(func, args[0]).compare(cond, self.range(func, args[1])),
            Test::Compare(cond, Kind::Long) => {
                Some(cond.eval(Kind::Long, func.bits(args[0])? as u64, func.bits(args[1])? as u64))
            }
            Test::Compare(cond, Kind::Ref) => (is_null(1) && known(0).non_null).then_some(cond == Cond::Ne),
            Test::Below if self.range(func, args[0]).low >= 0 => {
                self.outcome(func, Test::Compare(Cond::Lt, Kind::Int), args)
            }
            Test::Below => None,
            Test::Instance(_, or_null) if is_null(0) => Some(or_null),
            Test::Instance(class, or_null) => {
                known(0).is_instance(class).filter(|&is| is == or_null || known(0).non_null)
            }
            Test::Exact(class) => match known(0) {
                Known { class: Some(other), exact: true, .. } => Some(other == class),
                Known { class: Some(above), .. } if !class.is_subtype_of(above) => Some(false),
                _ => None,
            },
            Test::ClassesDiffer => Some(known(0).exact_class()? != known(1).exact_class()?),
            Test::Storable => {
                let came_from_it = matches!(func[args[1]].op, Op::Load(crate::ir::Place::Element(_)))
                    && func[args[1]].args[0] == args[0];
                (is_null(1) || came_from_it).then_some(true)
            }
        }
    }
}

/// One form for a test and its negation, and whether this is the negation.
fn canonical(test: Test, args: &[Value]) -> ((Test, Args), bool) {
    let Test::Compare(cond, kind @ (Kind::Int | Kind::Long | Kind::Ref)) = test else {
        return ((test, args.into()), false);
    };
    let (a, b) = (args[0], args[1]);
    let (cond, args, negated) = match cond {
        Cond::Eq | Cond::Ne => (Cond::Eq, [a.min(b), a.max(b)], cond == Cond::Ne),
        Cond::Lt | Cond::Ge => (Cond::Lt, [a, b], cond == Cond::Ge),
        Cond::Gt | Cond::Le => (Cond::Lt, [b, a], cond == Cond::Le),
    };
    ((Test::Compare(cond, kind), args[..].into()), negated)
}
