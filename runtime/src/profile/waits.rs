//! Counts every enter, and times every one that finds its lock taken.

use super::{EventKind, LockRecord, Site, Times, Word};
use crate::sync::now;
use crate::{Activity, Monitor, ObjectRef, Thread, Token, mark};

/// The slow enter that a thread is in.
#[derive(Default)]
pub(crate) struct Wait {
    /// Its address, or 0 between slow enters.
    pub(super) object: Word,
    site: Word,
    since: Word,
    /// How often the thread has found the lock taken, and where the first known holder took it.
    collisions: Word,
    holder: Word,
    pub parks: Word,
}

impl Thread {
    /// [`enter`](Self::enter) while profiling.
    #[cold]
    pub(crate) fn enter_counted(&self, object: ObjectRef) -> Token {
        let (object, token) = self.enter_timed(object, Site::UNKNOWN);
        self.probe.enters[(token.0 & mark::TAG_MASK) as usize].add(1);
        self.probe.until_hold_sample.add(-i64::from(token.0 & mark::INFLATED_TAG != 0));
        self.entered(object, token, Site::UNKNOWN);
        token
    }

    /// [`enter`](Self::enter) for profiled code that counts its enters itself. It also returns where `object` is now.
    pub fn enter_timed(&self, object: ObjectRef, site: Site) -> (ObjectRef, Token) {
        if let Some(token) = self.enter_uncontended(object) {
            return (object, token);
        }
        let wait = &self.probe.wait;
        let was_inflated = Monitor::of(object.mark()).is_some();
        wait.object.set(object.bits());
        wait.site.set(self.resolve(site).0);
        wait.collisions.set(was_inflated.into());
        wait.holder.set(Site::UNKNOWN.0);
        wait.parks.set(0);
        wait.since.set(now());
        let token = self.enter_slow(object);
        let object = ObjectRef::at(wait.object.take() as usize);
        if wait.collisions.get() != 0 {
            self.record_wait(object, wait.parks.get() == 0);
        }
        (object, token)
    }

    /// Notes that the lock being entered is thin and taken, or has this monitor, which may be.
    pub(crate) fn note_collision(&self, monitor: Option<&Monitor>) {
        if self.probe.is_on && monitor.is_none_or(|monitor| monitor.owner().is_some()) {
            self.probe.wait.collisions.add(1);
            self.probe.wait.holder.set(monitor.map_or(Site::UNKNOWN.0, |monitor| monitor.holder.get()));
        }
    }

    /// When the thread came to the monitor that it is about to contend for. A timed enter has read the clock already,
    /// and a second reading would make the thread seem slower to come back than it is without the profiler.
    pub(crate) fn arrival_time(&self) -> u64 {
        if self.probe.wait.object.get() != 0 { self.probe.wait.since.get() } else { now() }
    }

    pub(super) fn cut_wait_short(&self) {
        if let (Activity::Entering, Some(monitor)) = (self.activity(), self.monitor()) {
            self.record_wait(monitor.object(), false);
        }
    }

    fn record_wait(&self, object: ObjectRef, spun: bool) {
        let wait = &self.probe.wait;
        let (span, site) = (wait.since.get()..now(), Site(wait.site.get()));
        let time = Times::one(span.end - span.start);
        // A holder names its site just after it has the lock, so an early look may have come too soon.
        let holder = match (Site(wait.holder.get()), Monitor::of(object.mark())) {
            (Site::UNKNOWN, Some(monitor)) => Site(monitor.holder.get()),
            (holder, _) => holder,
        };
        let mut log = self.probe.log.lock().unwrap();
        let record = log.locks.entry(object.address()).or_insert_with(|| LockRecord::new(object.shape(), 1));
        if record.holds.is_empty() {
            self.probe.until_hold_sample.set(0);
        }
        record.waits.add(time);
        record.spin_successes += u64::from(spun);
        record.waiters.entry(site).or_default().add(time);
        record.holders.entry(holder).or_default().add(time);
        drop(log);
        self.trace_span(object, span, |lock| EventKind::Blocked(lock, site));
    }

    pub(super) fn resolve(&self, site: Site) -> Site {
        if site == Site::UNKNOWN { self.site_of(None) } else { site }
    }
}
