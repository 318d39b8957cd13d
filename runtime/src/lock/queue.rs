//! The threads that are parked until a monitor is free.
//!
//! Arrivals push themselves onto a lock-free stack. Taking threads off is the right of whoever has the queue's *duty*,
//! which exists exactly while the queue is open: the thread that opens the queue gets it, and it passes from hand to
//! hand until someone closes the empty queue. Arrivals are taken a whole stack at a time. So the threads that ran most
//! recently go first, but none is overtaken by one that arrives after its batch was taken.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::Thread;
use crate::sync::{AtomicUsize, Exclusive};

/// Nobody is queued, and nobody has the duty.
const CLOSED: usize = 0;
/// Someone has the duty, and there are no new arrivals. It also ends each list.
const OPEN: usize = 1;

#[derive(Default)]
pub(super) struct EntryQueue {
    /// `CLOSED`, `OPEN`, or the latest arrival. Each Acquire here pairs with the Release of a push or of `close`.
    arrivals: AtomicUsize,
    /// The threads that are next in line. It belongs to whoever has the duty.
    batch: Exclusive<Option<&'static Thread>>,
}

/// The duty to see that the queue moves. Whoever has it must pass it on or close the queue.
#[must_use]
pub(super) struct Duty(());

impl Duty {
    /// Stands for a duty that arrived as a signal, or that was claimed from the monitor's attention word.
    pub fn received() -> Self {
        Self(())
    }

    /// Marks the place where the duty leaves by one of those routes.
    pub fn sent(self) {}
}

impl EntryQueue {
    /// Takes the duty without queueing, if nobody has it.
    pub fn open(&self) -> Option<Duty> {
        self.arrivals.compare_exchange(CLOSED, OPEN, Acquire, Relaxed).ok().map(|_| Duty(()))
    }

    /// Ends the duty if the queue is empty, and otherwise gives it back.
    pub fn close(&self, duty: Duty) -> Option<Duty> {
        let closed = self.with_batch(&duty, |batch| batch.is_none())
            && self.arrivals.compare_exchange(OPEN, CLOSED, Release, Relaxed).is_ok();
        (!closed).then_some(duty)
    }

    /// Queues `thread`. If that opens the queue, the caller gets the duty.
    pub fn push(&self, thread: &Thread) -> Option<Duty> {
        let mut latest = self.arrivals.load(Relaxed);
        loop {
            thread.next_in_queue.store(latest, Relaxed);
            match self.arrivals.compare_exchange(latest, thread.address(), AcqRel, Relaxed) {
                Ok(_) => return (latest == CLOSED).then_some(Duty(())),
                Err(changed) => latest = changed,
            }
        }
    }

    /// Puts `thread` back at the head.
    pub fn push_front(&self, duty: &Duty, thread: &Thread) {
        let next = self.with_batch(duty, |batch| batch.replace(Thread::at(thread.address())));
        thread.next_in_queue.store(next.map_or(OPEN, Thread::address), Relaxed);
    }

    /// Takes the head off a queue that is not empty.
    pub fn pop(&self, duty: &Duty) -> &'static Thread {
        let head = self.with_batch(duty, Option::take).or_else(|| linked(self.arrivals.swap(OPEN, Acquire)));
        let head = head.expect("a wake-up is due only while a thread is queued");
        let next = linked(head.next_in_queue.load(Relaxed));
        self.with_batch(duty, |batch| *batch = next);
        head
    }

    fn with_batch<R>(&self, _: &Duty, f: impl FnOnce(&mut Option<&'static Thread>) -> R) -> R {
        // SAFETY: there is one duty, and each route that it travels by releases and acquires.
        unsafe { self.batch.with(f) }
    }
}

fn linked(link: usize) -> Option<&'static Thread> {
    (link > OPEN).then(|| Thread::at(link))
}
