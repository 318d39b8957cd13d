//! Inflated locks: contention, `wait` and `notify`, and deflation. The races inside them are left to the loom models.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use mbvm_runtime::{Activity, Collection, Config, Counter, LockState, Monitor, Root, Thread, Token, WaitError, mark};

use crate::support::*;

/// Each way of waiting for a monitor.
fn policies() -> [Config; 5] {
    [
        config(),
        Config { use_spinning: false, ..config() },
        Config { pre_block_spin: 10, ..config() },
        Config { use_membarrier: false, ..config() },
        Config { use_heavy_monitors: true, ..config() },
    ]
}

/// A thread that is in `wait` on `node`, at depth two, and has let go of the lock. It then runs `after`, still locked.
fn waiter<R: Send + 'static>(
    main: &Mutator,
    node: Root,
    after: impl FnOnce(&Mutator, Result<(), WaitError>) -> R + Send + 'static,
) -> Child<R> {
    let child = main.spawn(move |me| {
        me.locked(node, || {
            let result = me.locked(node, || me.wait(get(node), None));
            assert!(me.holds_lock(get(node)));
            after(me, result)
        })
    });
    main.poll_until(|| child.thread.activity() == Activity::Waiting);
    main.locked(node, || ());
    child
}

/// A word of a monitor, found as compiled code finds it.
fn monitor_word(node: Root, offset: i32) -> &'static AtomicUsize {
    assert!(is_inflated(node));
    let address = (get(node).mark().0 - mark::INFLATED_TAG) as usize + offset as usize;
    // SAFETY: the offsets are those of atomic words in a monitor, which is never freed.
    unsafe { AtomicUsize::from_ptr(address as *mut usize) }
}

#[test]
fn contending_threads_lose_no_update_and_leave_the_monitor_idle() {
    for config in policies() {
        let main = start(config);
        let node = main.rooted_node();
        let hammer = move |me: &Mutator| (0..20_000).for_each(|_| me.increment(node));
        let children: Vec<_> = main.locked(node, || (0..8).map(|_| main.spawn(hammer)).collect());
        children.into_iter().for_each(|child| main.join(child));
        assert_eq!(value(get(node)), 160_000);
        main.collect(Collection::Full);
        assert_eq!(state(node), NEUTRAL);
    }
}

#[test]
fn five_thousand_threads_on_one_lock_finish() {
    let main = start(config());
    let node = main.rooted_node();
    let spawn = |_| main.spawn(move |me| me.increment(node));
    let children: Vec<_> = main.locked(node, || (0..5000).map(spawn).collect());
    children.into_iter().for_each(|child| main.join(child));
    assert_eq!(value(get(node)), 5000);
}

#[test]
fn wait_and_notify_take_strict_turns() {
    for config in policies() {
        let main = start(config);
        let node = main.rooted_node();
        let play = move |me: &Mutator, side| {
            for _ in 0..300 {
                me.locked(node, || {
                    while value(get(node)) % 2 != side {
                        me.wait(get(node), None).unwrap();
                    }
                    me.increment(node);
                    me.notify(get(node)).unwrap();
                });
            }
        };
        let other = main.spawn(move |me| play(me, 1));
        play(&main, 0);
        main.join(other);
        assert_eq!(value(get(node)), 600);
    }
}

#[test]
fn the_inlined_exit_has_work_only_while_a_thread_is_queued() {
    let main = start(config());
    let node = main.rooted_node();
    let child = waiter(&main, node, |_, result| result);
    let [owner, attention, waiters] =
        [Monitor::OWNER, Monitor::ATTENTION, Monitor::WAITERS].map(|at| monitor_word(node, at));
    let quiet = || attention.load(Relaxed) == 0 || !main.runtime().config().use_membarrier;

    let token = main.try_enter(get(node)).unwrap();
    assert_eq!((token, owner.load(Relaxed), waiters.load(Relaxed)), (Token(get(node).mark().0), main.address(), 1));
    assert!(quiet());
    main.notify(get(node)).unwrap();
    assert!(waiters.load(Relaxed) == 0 && attention.load(Relaxed) != 0);
    owner.store(0, std::sync::atomic::Ordering::Release);
    main.finish_exit(token);
    assert_eq!(main.join(child), Ok(()));
    assert!(quiet());
}

#[test]
fn notify_picks_the_longest_waiter_and_leaves_it_blocked_until_the_exit() {
    let main = start(config());
    let node = main.rooted_node();
    let mut children: Vec<_> = (0..3).map(|_| waiter(&main, node, |_, result| result)).collect();
    main.locked(node, || {
        main.notify(get(node)).unwrap();
        let activities: Vec<_> = children.iter().map(|child| child.thread.activity()).collect();
        assert_eq!(activities, [Activity::Reentering, Activity::Waiting, Activity::Waiting]);
    });
    assert_eq!(main.join(children.remove(0)), Ok(()));
    main.locked(node, || main.notify_all(get(node)).unwrap());
    children.into_iter().for_each(|child| assert_eq!(main.join(child), Ok(())));
}

#[test]
fn wait_checks_ownership_before_the_interrupt() {
    let main = start(config());
    let node = main.rooted_node();
    main.interrupt();
    assert_eq!(main.wait(get(node), None), Err(WaitError::NotOwner));
    assert_eq!(main.locked(node, || main.wait(get(node), None)), Err(WaitError::Interrupted));
    assert!(!main.is_interrupted());
}

#[test]
fn an_interrupted_waiter_does_not_use_up_a_notification() {
    let main = start(config());
    let node = main.rooted_node();
    let [first, second] = [(); 2].map(|()| waiter(&main, node, |me, result| (result, me.is_interrupted())));
    main.locked(node, || {
        first.thread.interrupt();
        main.poll_until(|| first.thread.activity() == Activity::Reentering);
        main.notify(get(node)).unwrap();
        second.thread.interrupt();
    });
    assert_eq!(main.join(first), (Err(WaitError::Interrupted), false));
    assert_eq!(main.join(second), (Ok(()), true));
}

#[test]
fn a_permit_and_a_monitors_wake_up_do_not_use_each_other_up() {
    let main = start(config());
    let node = main.rooted_node();
    let child = waiter(&main, node, move |me, _| {
        me.park(None);
        value(get(node))
    });
    child.thread.unpark();
    main.locked(node, || {
        main.increment(node);
        main.notify(get(node)).unwrap();
    });
    assert_eq!(main.join(child), 1);
}

#[test]
fn an_interrupt_does_not_end_an_enter() {
    let main = start(config());
    let node = main.rooted_node();
    let child = main.locked(node, || {
        let child = main.spawn(move |me| me.locked(node, || (value(get(node)), me.is_interrupted())));
        main.poll_until(|| child.thread.activity() == Activity::Entering);
        child.thread.interrupt();
        main.sleep(Duration::from_millis(5)).unwrap();
        main.increment(node);
        child
    });
    assert_eq!(main.join(child), (1, true));
}

#[test]
fn a_thread_gets_a_lock_whose_owner_always_takes_it_straight_back() {
    for config in policies() {
        let main = start(config);
        let node = main.rooted_node();
        main.lock(get(node));
        let child = main.spawn(move |me| me.increment(node));
        while value(get(node)) == 0 {
            main.sleep(Duration::from_millis(2)).unwrap();
            main.lock(main.pop());
        }
        main.pop();
        main.join(child);
    }
}

/// The processor time of the calling thread, in clock ticks.
fn ticks_used() -> u64 {
    let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
    stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2).map(|n| n.parse::<u64>().unwrap()).sum()
}

#[test]
fn spinning_is_bounded_even_while_the_owner_runs() {
    let main = start(config());
    let node = main.rooted_node();
    let waiting = waiter(&main, node, |_, _| ticks_used());
    let entering = main.locked(node, || {
        let entering = main.spawn(move |me| me.locked(node, ticks_used));
        main.poll_until(|| entering.thread.activity() == Activity::Entering);
        // To the runtime this thread is still running.
        std::thread::sleep(Duration::from_millis(300));
        main.notify(get(node)).unwrap();
        entering
    });
    assert!(main.join(waiting) + main.join(entering) <= 5);
}

#[test]
fn a_collection_deflates_only_idle_monitors() {
    let main = start(config());
    let [idle, owned, awaited] = [(); 3].map(|()| main.rooted_node());
    main.locked(idle, || main.inflate(get(idle)));
    let child = waiter(&main, awaited, |_, result| result);
    main.locked(owned, || {
        main.inflate(get(owned));
        main.collect(Collection::Young);
    });
    assert_eq!([idle, owned, awaited].map(is_inflated), [false, true, true]);
    main.locked(awaited, || main.notify(get(awaited)).unwrap());
    assert_eq!(main.join(child), Ok(()));
    main.collect(Collection::Young);
    assert_eq!([idle, owned, awaited].map(state), [LockState::Neutral { hash: None, age: 2 }; 3]);
}

#[test]
fn monitors_are_reused_even_if_no_collection_comes() {
    let main = start(Config { use_heavy_monitors: true, young_size: 16 << 20, ..config() });
    let mut monitors = HashSet::new();
    for _ in 0..100_000 {
        main.lock(main.node(0));
        monitors.insert(main.pop().mark().0);
    }
    assert_eq!(main.runtime().count(Counter::YoungCollections), 0);
    assert!(monitors.len() < 10_000, "{} monitors", monitors.len());
}

#[test]
fn collections_that_overlap_deflate_each_monitor_once() {
    let main = start(Config { use_heavy_monitors: true, ..config() });
    let churn = |me: &Mutator| {
        for round in 0..50 {
            for _ in 0..20 {
                me.lock(me.node(0));
                me.pop();
            }
            me.collect([Collection::Young, Collection::Full][round % 2]);
        }
    };
    for child in [(); 3].map(|()| main.spawn(churn)) {
        main.join(child);
    }
    let [inflations, deflations] = [Counter::Inflations, Counter::Deflations].map(|c| main.runtime().count(c));
    assert!(inflations >= 3000 && deflations == inflations, "{inflations} inflations, {deflations} deflations");
}

#[test]
fn a_stopped_world_shows_who_holds_and_who_awaits_each_lock() {
    let main = start(config());
    let [biased, idle, contended] = [(); 3].map(|()| main.rooted_node());
    let thin = main.root(main.allocate_array(main.vm.bytes, 0).unwrap());
    main.increment(idle);
    [biased, thin, contended].into_iter().for_each(|node| main.lock(get(node)));
    let child = main.spawn(move |me| me.increment(contended));
    main.poll_until(|| child.thread.activity() == Activity::Entering);

    let (owners, awaited) = main.stop_the_world(|world| {
        let owners = [biased, thin, contended, idle].map(|node| world.owner(get(node)).map(Thread::id));
        (owners, world.threads().iter().map(|thread| world.awaited(thread)).collect::<Vec<_>>())
    });
    assert_eq!(owners, [Some(1), Some(1), Some(1), None]);
    assert_eq!(awaited, [None, contended.get()]);
    (0..3).for_each(|_| _ = main.pop());
    main.join(child);
}
