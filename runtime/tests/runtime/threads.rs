//! Thread records, polls, safepoints, and parking.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use mbvm_runtime::{Activity, Interrupted, Thread, ThreadState};

use crate::support::*;

#[test]
fn the_poll_word_is_the_stack_limit_unless_the_thread_is_wanted() {
    let main = start(config());
    main.set_stack_limit(0x1234);
    // SAFETY: this is the word that compiled code reads.
    let word = unsafe { AtomicU64::from_ptr((main.address() + Thread::POLL as usize) as *mut u64) };
    assert_eq!(word.load(Relaxed), 0x1234);
    let runtime = main.runtime();
    let stopper = std::thread::spawn(|| runtime.stop_the_world(|world| world.threads().len()));
    while word.load(Relaxed) != u64::MAX {
        std::thread::yield_now();
    }
    main.poll();
    assert_eq!((stopper.join().unwrap(), word.load(Relaxed)), (1, 0x1234));
}

#[test]
fn nothing_runs_while_the_world_is_stopped() {
    static STEPS: AtomicU64 = AtomicU64::new(0);
    static DONE: AtomicBool = AtomicBool::new(false);
    let main = start(config());
    let step = || {
        STEPS.fetch_add(1, Relaxed);
        DONE.load(Relaxed)
    };
    let children = [
        main.spawn(move |me| me.poll_until(step)),
        main.spawn(move |me| me.poll_until(|| me.sleep(Duration::from_micros(10)).is_ok() && step())),
        main.spawn(move |me| me.poll_until(|| me.on_another_thread(move |_| step()))),
    ];
    for _ in 0..30 {
        let steps_during = main.stop_the_world(|_| {
            let before = STEPS.load(Relaxed);
            std::thread::sleep(Duration::from_millis(1));
            STEPS.load(Relaxed) - before
        });
        assert_eq!(steps_during, 0);
    }
    DONE.store(true, Relaxed);
    children.into_iter().for_each(|child| main.join(child));
}

#[test]
fn records_are_recycled_clean() {
    let main = start(config());
    let mut records = HashSet::new();
    for id in 2..200 {
        let thread = main.runtime().new_thread();
        // SAFETY: the record has not started, so its words are ours.
        let last_word = unsafe { thread.embedder().add(Thread::EMBEDDER_WORDS - 1).replace(7) };
        assert_eq!((thread.id(), thread.is_interrupted(), last_word), (id, false, 0));
        records.insert(thread.address());
        thread.interrupt();
        thread.release();
    }
    assert!(records.len() < 50);
    assert_eq!(main.stop_the_world(|world| world.threads().len()), 1);
}

#[test]
fn permits_do_not_add_up_and_timeouts_are_not_cut_short() {
    let main = start(config());
    let node = main.rooted_node();
    main.unpark();
    main.unpark();
    main.park(None);
    let (start, timeout) = (Instant::now(), Duration::from_millis(10));
    main.park(Some(timeout));
    main.sleep(timeout).unwrap();
    main.locked(node, || main.wait(get(node), Some(timeout)).unwrap());
    assert!(start.elapsed() >= 3 * timeout);
}

#[test]
fn an_interrupt_ends_park_and_sleep_and_only_sleep_clears_it() {
    let main = start(config());
    let child = main.spawn(|me| {
        me.park(None);
        assert_eq!(me.sleep(Duration::ZERO), Err(Interrupted));
        (me.sleep(Duration::MAX), me.is_interrupted())
    });
    for (activity, state) in [(Activity::Parked, ThreadState::Waiting), (Activity::Sleeping, ThreadState::TimedWaiting)]
    {
        main.poll_until(|| child.thread.activity() == activity && !child.thread.is_interrupted());
        assert_eq!(activity.state(), state);
        child.thread.interrupt();
    }
    assert_eq!(main.join(child), (Err(Interrupted), false));
}
