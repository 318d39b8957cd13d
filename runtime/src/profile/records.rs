//! What a profile says, and the table of locks that it grows from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;

use super::{Follow, SharedLine, Trace};
use crate::{Counter, ObjectRef, Shape};

/// This many locks are ranked one by one. The others are added up by class.
const RANKED: usize = 100;

/// A place in the program, in the embedder's own encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Site(pub u64);

impl Site {
    /// No known place. Given to the runtime, it makes it ask [`Frames::site`](crate::Frames::site).
    pub const UNKNOWN: Self = Self(0);
}

/// A summary of some durations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// How many there were.
    pub count: u64,
    /// Their sum.
    pub total_ns: u64,
    /// The longest.
    pub max_ns: u64,
}

impl Times {
    pub(super) fn one(nanos: u64) -> Self {
        Self { count: 1, total_ns: nanos, max_ns: nanos }
    }

    /// Includes `more`.
    pub fn add(&mut self, more: Self) {
        self.count += more.count;
        self.total_ns += more.total_ns;
        self.max_ns = self.max_ns.max(more.max_ns);
    }
}

/// Everything that was recorded in one run.
pub struct LockProfile {
    /// Each counter's final value.
    pub counters: Vec<(Counter, u64)>,
    /// The locks that a thread had to wait for, the longest total first.
    pub locks: Vec<LockRecord>,
    /// The costliest first.
    pub revocations: Vec<RevocationRecord>,
    /// The most written first.
    pub shared_lines: Vec<SharedLine>,
    /// The timeline.
    pub trace: Trace,
}

/// The contention on one object, or on all the objects of a class that were not ranked.
pub struct LockRecord {
    /// The class.
    pub shape: &'static Shape,
    /// The object, if it is one and is still in the heap. It is valid until the world resumes.
    pub object: Option<ObjectRef>,
    /// How many objects the record covers.
    pub objects: u64,
    /// The enters that found the lock taken.
    pub waits: Times,
    /// How many of them got it without sleeping.
    pub spin_successes: u64,
    /// The waits, by where the waiter was.
    pub waiters: BTreeMap<Site, Times>,
    /// The waits, by where the thread that had the lock when each began had taken it.
    pub holders: BTreeMap<Site, Times>,
    /// A sample of the holds, by where they began.
    pub holds: BTreeMap<Site, Times>,
}

// SAFETY: `object` is set only in a finished profile, whose user knows how long it is valid.
unsafe impl Send for LockRecord {}

impl LockRecord {
    pub(super) fn new(shape: &'static Shape, objects: u64) -> Self {
        let [waiters, holders, holds] = Default::default();
        Self { shape, object: None, objects, waits: Times::default(), spin_successes: 0, waiters, holders, holds }
    }

    fn add(&mut self, more: Self) {
        self.waits.add(more.waits);
        self.spin_successes += more.spin_successes;
        let sums = [&mut self.waiters, &mut self.holders, &mut self.holds];
        for (sum, more) in sums.into_iter().zip([more.waiters, more.holders, more.holds]) {
            more.into_iter().for_each(|(site, times)| sum.entry(site).or_default().add(times));
        }
    }
}

/// Why biases ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Another thread wanted the lock.
    OtherThread,
    /// The object was hashed.
    Hash,
    /// The owner waited on the object.
    Wait,
    /// `RevokeBiasALot`
    Stress,
    /// The class reached its first threshold.
    BulkRebias,
    /// The class reached its second threshold.
    BulkRevocation,
}

/// The revocations in one class that had one cause.
pub struct RevocationRecord {
    /// The class.
    pub shape: &'static Shape,
    /// The cause.
    pub cause: Cause,
    /// How many there were. A bulk operation counts as one.
    pub count: u64,
    /// The time that the threads which asked for them lost.
    pub cost_ns: u64,
    /// Where the latest was asked for.
    pub site: Site,
}

#[derive(Default)]
pub(super) struct Locks {
    by_address: BTreeMap<usize, LockRecord>,
    /// Records that can no longer grow.
    closed: Vec<LockRecord>,
    by_class: BTreeMap<usize, LockRecord>,
}

impl Locks {
    pub fn absorb(&mut self, records: BTreeMap<usize, LockRecord>) {
        for (address, record) in records {
            self.by_address.entry(address).or_insert_with(|| LockRecord::new(record.shape, 1)).add(record);
        }
    }

    pub fn follow(&mut self, follow: Follow) {
        for (address, record) in take(&mut self.by_address) {
            match follow(address) {
                Some(address) => _ = self.by_address.insert(address, record),
                None => self.closed.push(record),
            }
        }
        self.fold_minor_locks();
    }

    pub fn ranked(mut self) -> Vec<LockRecord> {
        let located = |(address, record)| LockRecord { object: Some(ObjectRef::at(address)), ..record };
        self.closed.extend(take(&mut self.by_address).into_iter().map(located));
        self.fold_minor_locks();
        self.closed.extend(self.by_class.into_values());
        self.closed.sort_by_key(|record| Reverse(record.waits.total_ns));
        self.closed
    }

    fn fold_minor_locks(&mut self) {
        self.closed.retain(|record| record.waits.count > 0);
        self.closed.sort_by_key(|record| Reverse(record.waits.total_ns));
        for record in self.closed.drain(RANKED.min(self.closed.len())..) {
            let sum = self.by_class.entry(record.shape.address()).or_insert_with(|| LockRecord::new(record.shape, 0));
            sum.objects += 1;
            sum.add(record);
        }
    }
}
