//! Biased and thin locks: the header transitions, revocation, and the bulk operations.

use mbvm_runtime::{Activity, Collection, Config, Counter, LockState, NotOwner, Root, Token};

use crate::support::*;

fn biased_nodes(main: &Mutator, count: usize) -> Vec<Root> {
    (0..count).map(|_| main.rooted_node()).inspect(|&node| main.increment(node)).collect()
}

/// Locks each node on a new thread. Returns that thread's address, and the state that it saw under each lock.
fn lock_elsewhere(main: &Mutator, nodes: &[Root]) -> (usize, Vec<LockState>) {
    let nodes = nodes.to_vec();
    main.on_another_thread(move |other| {
        (other.address(), nodes.iter().map(|&node| other.locked(node, || state(node))).collect())
    })
}

#[test]
fn the_first_lock_biases_and_later_ones_leave_the_header_alone() {
    let main = start(config());
    let node = main.rooted_node();
    assert_eq!(get(node).mark().0, 5);
    main.locked(node, || main.locked(node, || assert_eq!(main.tokens(), [Token::NOTHING; 2])));
    assert_eq!(state(node), main.biased(0, 0));
    assert_eq!(main.try_enter(get(node)), Some(Token::NOTHING));
    assert_eq!(state(node), main.biased(0, 0));
}

#[test]
fn an_array_locks_thin_and_only_the_outermost_exit_unlocks() {
    let main = start(config());
    let array = main.root(main.allocate_array(main.vm.bytes, 1).unwrap());
    main.locked(array, || {
        main.locked(array, || assert_eq!(main.tokens(), [Token(1), Token::NOTHING]));
        assert_eq!(state(array), main.thin());
    });
    assert_eq!(state(array), NEUTRAL);
}

#[test]
fn heavy_monitors_inflate_every_lock() {
    let main = start(Config { use_heavy_monitors: true, ..config() });
    let node = main.rooted_node();
    assert_eq!(state(node), NEUTRAL);
    main.locked(node, || assert!(is_inflated(node)));
}

#[test]
fn objects_are_biasable_only_after_the_startup_delay() {
    let never = start(Config { biased_locking_startup_delay: u32::MAX, ..config() });
    assert_eq!(never.node(0).mark().state(), NEUTRAL);
    let main = start(Config { biased_locking_startup_delay: 10, ..config() });
    main.poll_until(|| main.node(0).mark().has_bias_pattern());
    assert!(node_class(main.runtime()).prototype().has_bias_pattern());
}

#[test]
fn the_bias_of_a_blocked_or_dead_thread_is_revoked_without_stopping_anyone() {
    let main = start(config());
    let (of_blocked, of_dead) = (biased_nodes(&main, 1)[0], main.rooted_node());
    lock_elsewhere(&main, &[of_dead]);
    let (owner, states) = lock_elsewhere(&main, &[of_blocked, of_dead]);
    assert_eq!(states, [LockState::Thin { owner }; 2]);
    assert_eq!([state(of_blocked), state(of_dead)], [NEUTRAL; 2]);
    let counts = [Counter::Revocations, Counter::Handshakes, Counter::Safepoints].map(|c| main.runtime().count(c));
    assert_eq!(counts, [2, 0, 0]);
}

#[test]
fn a_running_owner_revokes_at_its_poll_and_keeps_the_lock_at_every_depth() {
    let main = start(config());
    let node = main.rooted_node();
    main.lock(get(node));
    main.lock(get(node));
    let other = main.spawn(move |other| {
        other.park(None);
        other.increment(node);
    });
    other.thread.unpark();
    main.poll_until(|| other.thread.activity() == Activity::Entering);
    assert_eq!(main.tokens(), [Token(get(node).mark().0), Token::NOTHING]);
    assert_eq!([Counter::Handshakes, Counter::Safepoints].map(|c| main.runtime().count(c)), [1, 0]);
    main.pop();
    assert!(main.holds_lock(get(node)));
    assert_eq!(value(get(node)), 0);
    main.pop();
    main.join(other);
    assert_eq!(value(get(node)), 1);
}

/// A frame may have the object with its lock elided. The embedder shows no hold for that.
#[test]
fn an_object_that_is_in_a_frame_but_not_held_is_revoked_as_unlocked() {
    let main = start(config());
    let nodes = biased_nodes(&main, 1);
    main.push(get(nodes[0]));
    lock_elsewhere(&main, &nodes);
    assert_eq!(state(nodes[0]), NEUTRAL);
}

#[test]
fn notify_and_holds_lock_tell_a_held_bias_from_an_idle_one_and_keep_it() {
    let main = start(config());
    let node = biased_nodes(&main, 1)[0];
    assert_eq!(main.notify(get(node)), Err(NotOwner));
    main.locked(node, || {
        assert_eq!(main.notify_all(get(node)), Ok(()));
        assert!(!main.on_another_thread(move |other| other.holds_lock(get(node))));
    });
    assert_eq!(state(node), main.biased(0, 0));
}

#[test]
fn a_class_is_rebiased_at_the_first_threshold_and_gives_up_at_the_second() {
    let main = start(config());
    let (nodes, other_class) = (biased_nodes(&main, 100), node_class(main.runtime()));

    let (owner, states) = lock_elsewhere(&main, &nodes);
    assert_eq!(states[..19], [LockState::Thin { owner }; 19]);
    assert_eq!(states[19..], [LockState::Biased { owner, epoch: 1, age: 0 }; 81]);
    assert_eq!(main.node(0).mark().0, 0x105);

    let (owner, states) = lock_elsewhere(&main, &nodes[..90]);
    assert_eq!(states, [LockState::Thin { owner }; 90]);
    assert_eq!(main.node(0).mark().state(), NEUTRAL);
    assert!(get(nodes[99]).mark().has_bias_pattern());
    assert_eq!(other_class.prototype().0, 5);
    let counts = [Counter::Revocations, Counter::Rebiases, Counter::BulkRebiases, Counter::BulkRevocations];
    assert_eq!(counts.map(|c| main.runtime().count(c)), [38, 81, 1, 1]);
}

#[test]
fn revocations_are_forgotten_after_the_decay_time() {
    let main = start(Config { biased_locking_decay_time: 0, ..config() });
    let nodes = biased_nodes(&main, 100);
    for _ in 0..3 {
        lock_elsewhere(&main, &nodes);
    }
    assert_eq!([Counter::BulkRebiases, Counter::BulkRevocations].map(|c| main.runtime().count(c)), [3, 0]);
}

#[test]
fn a_held_bias_is_renewed_by_a_bulk_rebias_and_made_thin_by_a_bulk_revocation() {
    let main =
        start(Config { biased_locking_bulk_rebias_threshold: 1, biased_locking_bulk_revoke_threshold: 2, ..config() });
    let (held, passed) = (main.rooted_node(), biased_nodes(&main, 1));
    main.lock(get(held));
    main.lock(get(held));
    lock_elsewhere(&main, &passed);
    assert_eq!(state(held), main.biased(1, 0));
    lock_elsewhere(&main, &passed);
    main.pop();
    assert_eq!(state(held), main.thin());
    main.pop();
    assert_eq!(state(held), NEUTRAL);
}

#[test]
fn a_lapsed_bias_is_not_its_old_owners_any_more() {
    let main = start(Config { biased_locking_bulk_rebias_threshold: 1, ..config() });
    let nodes = biased_nodes(&main, 2);
    lock_elsewhere(&main, &nodes[..1]);
    assert_eq!(state(nodes[1]), main.biased(0, 0));
    assert_eq!(main.try_enter(get(nodes[1])), None);
    main.increment(nodes[1]);
    assert_eq!(state(nodes[1]), main.biased(1, 0));
}

#[test]
fn a_hash_ends_a_bias_and_survives_every_state() {
    let main = start(config());
    for node in [main.rooted_node(), biased_nodes(&main, 1)[0]] {
        let hash = main.identity_hash(get(node));
        assert_eq!(state(node), LockState::Neutral { hash: Some(hash), age: 0 });
        main.locked(node, || {
            assert_eq!(main.identity_hash(get(node)), hash);
            assert_eq!(state(node), main.thin());
            assert_eq!(main.on_another_thread(move |other| other.identity_hash(get(node))), hash);
            assert!(is_inflated(node));
        });
        main.collect(Collection::Full);
        assert_eq!(state(node), LockState::Neutral { hash: Some(hash), age: 0 });
    }
}

#[test]
fn the_first_hash_of_a_held_lock_inflates_it() {
    for main in [start(config()), start(unbiased())] {
        let node = main.rooted_node();
        let hash = main.locked(node, || main.identity_hash(get(node)));
        assert!(is_inflated(node));
        main.collect(Collection::Full);
        assert_eq!(state(node), LockState::Neutral { hash: Some(hash), age: 0 });
    }
}

#[test]
fn an_owner_that_polls_only_between_sections_cannot_starve_a_requester() {
    let main = start(unbiased());
    let node = main.rooted_node();
    main.lock(get(node));
    let other = main.spawn(move |other| {
        other.park(None);
        other.increment(node);
    });
    other.thread.unpark();
    while !main.poll_pending() {
        std::thread::yield_now();
    }
    main.pop();
    main.poll();
    assert!(is_inflated(node));
    main.join(other);
}

#[test]
fn revoke_bias_a_lot_takes_a_held_bias_through_thin_to_inflated() {
    let main = start(Config { revoke_bias_a_lot: true, ..config() });
    let node = main.rooted_node();
    main.locked(node, || main.poll_until(|| is_inflated(node)));
    assert_eq!(main.runtime().count(Counter::Revocations), 1);
    assert!(!main.holds_lock(get(node)));
}
