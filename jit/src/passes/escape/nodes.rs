//! What each node does to virtual objects.

use super::Walk;
use super::objects::{Entry, Objects, Virtual};
use crate::decision::{Escape, Step, Subject, Verdict, Why};
use crate::ir::{Block, Op, Place, Test, Type, Value};
use mbvm_vm::{Class, Cond, Kind};

/// The most fields or elements that a virtual object may have.
const LARGEST: usize = 64;

impl Walk<'_> {
    pub(super) fn node(&mut self, objects: &mut Objects, block: Block, node: Value) {
        if let Some(state) = &mut self.func[node].state {
            return objects.describe(state);
        }
        for arg in &mut self.func[node].args {
            if let Entry::Real(value) = objects.entry(*arg) {
                *arg = value;
            }
        }
        if self.on_virtual(objects, node).is_some() {
            return;
        }
        for index in 0..self.func[node].args.len() {
            let entry = objects.entry(self.func[node].args[index]);
            self.func[node].args[index] = match entry {
                Entry::Real(value) => value,
                _ => {
                    let step = Step { escape: self.func.escape_by(node, index), place: self.func.path(node) };
                    self.make_real(objects, block, entry, &step)
                }
            };
        }
    }

    /// Does the node's work on the description of its object. None if it needs real objects.
    fn on_virtual(&mut self, objects: &mut Objects, node: Value) -> Option<()> {
        let (op, args, site) = (self.func[node].op, self.func[node].args.clone(), self.func[node].site);
        match op {
            Op::New { class, .. } => return self.allocate(objects, node, class),
            Op::Guard(test, _) | Op::Branch(test) | Op::Select(test) => return self.test(objects, node, test),
            _ => {}
        }
        let name = objects.entry(*args.first()?).object()?;
        let object = &objects.virtuals[&name];
        match op {
            Op::Length => {
                let length = self.func.int(object.contents.len() as i32);
                self.func.replace(node, length);
            }
            Op::Load(place) => match objects.current(object.contents[self.index_of(object, place, &args)?]) {
                Entry::Real(value) => self.func.replace(node, value),
                entry => _ = objects.aliases.insert(node, entry),
            },
            Op::Store(place) | Op::Init(place) => {
                let (index, value) = (self.index_of(object, place, &args)?, objects.entry(*args.last()?));
                objects.virtuals.get_mut(&name)?.contents[index] = value;
                self.store_sites.insert((name, index), site);
                if let Some(referent) = value.object() {
                    let step = Step { escape: self.func.escape_by(node, args.len() - 1), place: self.func.path(node) };
                    self.stored.insert(referent, step);
                }
            }
            Op::Lock(_) if self.options.eliminate_locks => {
                objects.aliases.insert(node, Entry::Hold(name, object.locks.len()));
                objects.virtuals.get_mut(&name)?.locks.push(site);
                self.func.decide(site, Subject::Lock, Why::Virtual(self.func.path(name)));
                self.func.rewrite(node, Op::Removed(Verdict::Elided), &[], Type::Void);
                return Some(());
            }
            Op::Unlock => _ = objects.virtuals.get_mut(&name)?.locks.pop(),
            _ => return None,
        }
        self.func.remove(node);
        Some(())
    }

    fn allocate(&mut self, objects: &mut Objects, node: Value, class: &'static Class) -> Option<()> {
        let kinds: Vec<Kind> = match class.element() {
            Some(storage) => {
                let length = self.func.bits(self.func[node].args[0]).and_then(|bits| usize::try_from(bits).ok());
                vec![storage.kind(); length.unwrap_or(usize::MAX).min(LARGEST + 1)]
            }
            None => class.instance_fields().map(|field| field.storage.kind()).collect(),
        };
        let too_large = (kinds.len() > LARGEST).then(|| Step { escape: Escape::Indexed, place: self.func.path(node) });
        if let Some(step) = too_large.or_else(|| self.plan.untouched.get(&node).cloned()) {
            self.func.decide(self.func[node].site, Subject::Allocation, Why::Escapes(self.func.path(node), vec![step]));
            return None;
        }
        let contents = kinds.into_iter().map(|kind| Entry::Real(self.func.constant(kind, 0))).collect();
        objects.virtuals.insert(node, Virtual { class, contents, locks: Vec::new() });
        objects.aliases.insert(node, Entry::Object(node));
        self.func.decide(self.func[node].site, Subject::Allocation, Why::Virtual(self.func.path(node)));
        self.func.remove(node);
        Some(())
    }

    /// None also for an access that a failing check before it makes unreachable.
    fn index_of(&self, object: &Virtual, place: Place, args: &[Value]) -> Option<usize> {
        match place {
            Place::Field(field) => object.class.instance_fields().position(|other| other == field),
            Place::Element(storage) if object.class.element() == Some(storage) => {
                usize::try_from(self.func.bits(args[1])?).ok().filter(|&index| index < object.contents.len())
            }
            _ => None,
        }
    }

    /// Answers a test of a virtual object by a comparison of constants, which the next pass folds.
    fn test(&mut self, objects: &Objects, node: Value, test: Test) -> Option<()> {
        let args = self.func[node].args.clone();
        let class = |index: usize| Some(objects.virtuals[&objects.entry(args[index]).object()?].class);
        let (outcome, tested) = match test {
            Test::Compare(cond, Kind::Ref) => {
                class(0).or(class(1))?;
                ((objects.entry(args[0]) == objects.entry(args[1])) == (cond == Cond::Eq), 2)
            }
            Test::Instance(of, _) => (class(0)?.is_subtype_of(of), 1),
            Test::Exact(of) => (class(0)? == of, 1),
            Test::Storable => {
                let test = Test::Instance(class(0)?.component()?, true);
                self.retest(node, test, &args[1..]);
                return self.test(objects, node, test).or(Some(()));
            }
            _ => return None,
        };
        let constants = [self.func.int(outcome.into()), self.func.int(1)];
        self.retest(node, Test::Compare(Cond::Eq, Kind::Int), &[&constants, &args[tested..]].concat());
        Some(())
    }

    fn retest(&mut self, node: Value, new: Test, args: &[Value]) {
        if let Op::Guard(test, _) | Op::Branch(test) | Op::Select(test) = &mut self.func[node].op {
            *test = new;
        }
        self.func[node].args = args.into();
    }
}
