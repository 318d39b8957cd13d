//! Bounded spinning. Times are nanoseconds on the clock of [`now`].

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::Thread;
use crate::sync::now;

/// Pauses that double in length, so that a spinner leaves a busy cache line alone for longer each time.
pub(crate) struct Backoff(u32);

impl Backoff {
    const MAX_PAUSES: u32 = 16;

    pub fn new() -> Self {
        Self(1)
    }

    /// Pauses, and polls: a spinner is running, so others may be waiting for it.
    pub fn pause(&mut self, thread: &Thread) {
        (0..self.0).for_each(|_| std::hint::spin_loop());
        self.0 = (self.0 * 2).min(Self::MAX_PAUSES);
        thread.poll();
    }
}

/// Spins until `done` or until `deadline`, and says whether `done`. It suits a word that is written once.
pub(crate) fn spin_until(deadline: u64, mut done: impl FnMut() -> bool) -> bool {
    while !done() {
        if now() >= deadline {
            return false;
        }
        std::hint::spin_loop();
    }
    true
}

/// How long a spin may last, learned from earlier ones. Threads update it without agreement: it is only a guess.
pub(crate) struct Budget {
    nanos: AtomicU32,
    failures: AtomicU32,
}

impl Budget {
    /// A little more than it takes to park and be woken. Spinning for longer cannot pay.
    pub const MAX: u64 = 50_000;
    pub const MIN: u64 = 1_500;
    /// After this many failures in a row one spin gets the full time. Two threads that wake each other would otherwise
    /// never learn that both could spin.
    const RETRY_EVERY: u32 = 16;

    pub fn get(&self) -> u64 {
        let retry = self.failures.load(Relaxed) % Self::RETRY_EVERY == Self::RETRY_EVERY - 1;
        if retry { Self::MAX } else { self.nanos.load(Relaxed).into() }
    }

    /// Writes only what changes, so that steady success leaves the cache line shared.
    pub fn succeeded(&self, spent: u64) {
        let wanted = (4 * spent).min(Self::MAX) as u32;
        if wanted > self.nanos.load(Relaxed) {
            self.nanos.store(wanted, Relaxed);
        }
        if self.failures.load(Relaxed) != 0 {
            self.failures.store(0, Relaxed);
        }
    }

    pub fn failed(&self) {
        self.nanos.store((self.nanos.load(Relaxed) / 2).max(Self::MIN as u32), Relaxed);
        self.failures.store(self.failures.load(Relaxed).wrapping_add(1), Relaxed);
    }

    pub fn reset(&self) {
        self.nanos.store(Self::MAX as u32 / 4, Relaxed);
        self.failures.store(0, Relaxed);
    }
}

impl Default for Budget {
    fn default() -> Self {
        let budget = Self { nanos: AtomicU32::new(0), failures: AtomicU32::new(0) };
        budget.reset();
        budget
    }
}
