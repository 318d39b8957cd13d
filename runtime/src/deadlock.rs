//! Finds threads that can never run again. Nothing is recorded for this: it reads what threads are doing anyway.

use std::collections::HashMap;

use crate::park::{INTERRUPT, PERMIT};
use crate::{Activity, Runtime, Thread, ThreadState, World};

impl Runtime {
    /// Whether [`World::is_stuck`] is worth asking. It stops no thread, so it is only a hint.
    pub fn may_be_deadlocked(&self) -> bool {
        let mut blocked = 0;
        let all_wait = self.all_threads(|thread| {
            let state = thread.activity().state();
            blocked += usize::from(state == ThreadState::Blocked);
            matches!(state, ThreadState::Blocked | ThreadState::Waiting) && !thread.gate.seems_running()
        });
        all_wait && blocked >= 2
    }
}

impl World<'_> {
    /// Whether every thread waits for something that only another could bring about.
    pub fn is_stuck(&self) -> bool {
        self.threads().iter().all(|thread| match thread.activity() {
            Activity::Waiting => !thread.signals.has_any(INTERRUPT),
            Activity::Parked => !thread.signals.has_any(INTERRUPT | PERMIT),
            _ => blocker(thread).is_some(),
        })
    }

    /// The cycles in which each thread is kept from a monitor by the next.
    pub fn deadlocks(&self) -> Vec<Vec<&'static Thread>> {
        let (mut reached_from, mut cycles) = (HashMap::new(), Vec::new());
        for &start in self.threads() {
            let (mut path, mut next) = (Vec::new(), Some(start));
            while let Some(thread) = next.filter(|thread| !reached_from.contains_key(&thread.id())) {
                reached_from.insert(thread.id(), (start.id(), path.len()));
                path.push(thread);
                next = blocker(thread);
            }
            if let Some(&(_, at)) = next.map(|met| &reached_from[&met.id()]).filter(|from| from.0 == start.id()) {
                cycles.push(path.split_off(at));
            }
        }
        cycles
    }
}

/// The owner of the monitor that a stopped thread is entering. After a hand-off that is the thread itself.
fn blocker(thread: &Thread) -> Option<&'static Thread> {
    let monitor = thread.monitor().filter(|_| thread.activity().state() == ThreadState::Blocked)?;
    monitor.owner().filter(|&owner| !std::ptr::eq(owner, thread))
}
