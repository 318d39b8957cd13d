//! References held outside the heap and the stacks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::ObjectRef;

/// An immortal slot below 2 GiB that keeps an object alive and follows it when it moves. It holds a full address,
/// or 0. Only a running thread, or one that has stopped the world, may read or write it.
#[derive(Clone, Copy, Debug)]
pub struct Root(pub(crate) &'static AtomicU64);

impl Root {
    /// The object in the slot.
    #[inline]
    pub fn get(self) -> Option<ObjectRef> {
        // SAFETY: only references are stored here, and the collector keeps them current.
        // Acquire pairs with the Release in `set` and `set_if_null`.
        unsafe { ObjectRef::from_bits(self.0.load(Acquire)) }
    }

    /// Whether the slot holds an object. Any thread may ask, even during a collection.
    pub fn is_set(self) -> bool {
        // Acquire pairs with the Release in `set` and `set_if_null`.
        self.0.load(Acquire) != 0
    }

    /// Replaces the object in the slot.
    #[inline]
    pub fn set(self, object: Option<ObjectRef>) {
        self.0.store(object.map_or(0, ObjectRef::bits), Release);
    }

    /// Stores `object` unless the slot is already filled, and returns what the slot then holds.
    pub fn set_if_null(self, object: ObjectRef) -> ObjectRef {
        match self.0.compare_exchange(0, object.bits(), AcqRel, Acquire) {
            Ok(_) => object,
            Err(winner) => ObjectRef::at(winner as usize),
        }
    }

    /// The address of the slot.
    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }
}
