//! The mark word: the first 8 bytes of every object. The layout is HotSpot's.
//!
//! ```text
//! neutral     unused:25 hash:31    unused:1 age:4 0 01
//! biased      thread:54 epoch:2    unused:1 age:4 1 01    thread 0: biasable
//! thin        the owner's Thread                    00    the neutral mark is in the owner's token
//! inflated    the Monitor                           10    the neutral mark is in the monitor
//! forwarded   the new address                       11    only during a young collection
//!
//! biasable --lock--> biased --revoke--> neutral <--lock, unlock--> thin
//!                      |                   ^                        |
//!                      |                deflate           contention, wait, hash
//!                      |                   |                        |
//!                      '--revoke, held--> inflated <----------------'
//! ```

/// The bits that tell thin (0), inflated, and neutral or biased (1) apart.
pub const TAG_MASK: u64 = 3;
/// The tag of an inflated mark.
pub const INFLATED_TAG: u64 = 2;
/// The bits that tell [`BIASED`] from [`NEUTRAL`].
pub const BIAS_MASK: u64 = 7;
/// The low bits of a biased or biasable mark.
pub const BIASED: u64 = 5;
/// The low bits of a neutral mark.
pub const NEUTRAL: u64 = 1;
/// The number of young collections survived, in a neutral or biased mark.
pub const AGE_MASK: u64 = 0x78;
/// Where a neutral mark keeps the identity hash.
pub const HASH_SHIFT: u64 = 8;
/// The identity hash, after the shift. 0 means that there is none yet.
pub const HASH_MASK: u64 = 0x7fff_ffff;

pub(crate) const MAX_AGE: u8 = 15;
const AGE_SHIFT: u64 = 3;
const EPOCH_SHIFT: u64 = 8;
const EPOCH_MASK: u64 = 3 << EPOCH_SHIFT;
const THREAD_MASK: u64 = !0x3ff;
const FORWARDED_TAG: u64 = 3;

/// The value of a mark word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub u64);

/// A decoded [`Mark`]. Threads and monitors appear as their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum LockState {
    /// Unlocked, and never to be biased.
    Neutral { hash: Option<u32>, age: u8 },
    /// Unlocked; the first thread to lock it gets the bias.
    Biasable { epoch: u8, age: u8 },
    /// Reserved for `owner`, which may or may not hold it. The bias has lapsed if the class's prototype differs in
    /// epoch or is neutral.
    Biased { owner: usize, epoch: u8, age: u8 },
    /// Held by `owner`.
    Thin { owner: usize },
    /// Held or not, as `monitor` says.
    Inflated { monitor: usize },
}

impl Mark {
    /// Decodes the word.
    #[inline]
    pub fn state(self) -> LockState {
        let (owner, epoch, age) = ((self.0 & THREAD_MASK) as usize, (self.0 >> EPOCH_SHIFT) as u8 & 3, self.age());
        match self.0 & TAG_MASK {
            0 => LockState::Thin { owner: self.0 as usize },
            INFLATED_TAG => LockState::Inflated { monitor: (self.0 - INFLATED_TAG) as usize },
            _ if !self.has_bias_pattern() => LockState::Neutral { hash: self.hash(), age },
            _ if owner == 0 => LockState::Biasable { epoch, age },
            _ => LockState::Biased { owner, epoch, age },
        }
    }

    /// Whether the mark is biased or biasable.
    #[inline]
    pub fn has_bias_pattern(self) -> bool {
        self.0 & BIAS_MASK == BIASED
    }

    /// Whether the mark is neutral.
    #[inline]
    pub fn is_neutral(self) -> bool {
        self.0 & BIAS_MASK == NEUTRAL
    }

    /// Whether the mark is biased to the thread at `owner`, under the epoch of `prototype`.
    /// A neutral prototype matches nothing, because a thread's address lies above the bits of any hash.
    #[inline]
    pub fn is_biased_to(self, owner: usize, prototype: Self) -> bool {
        (self.0 ^ (prototype.0 | owner as u64)) & !AGE_MASK == 0
    }

    /// The hash of a neutral mark.
    #[inline]
    pub(crate) fn hash(self) -> Option<u32> {
        Some((self.0 >> HASH_SHIFT & HASH_MASK) as u32).filter(|&hash| hash != 0)
    }

    pub(crate) fn with_hash(self, hash: u32) -> Self {
        Self(self.0 | u64::from(hash) << HASH_SHIFT)
    }

    /// The age of a neutral or biased mark.
    #[inline]
    pub(crate) fn age(self) -> u8 {
        ((self.0 & AGE_MASK) >> AGE_SHIFT) as u8
    }

    /// One collection older. The age must be below [`MAX_AGE`].
    pub(crate) fn aged(self) -> Self {
        Self(self.0 + (1 << AGE_SHIFT))
    }

    /// A mark with the bias pattern, made neutral.
    pub(crate) fn unbiased(self) -> Self {
        Self(self.0 & AGE_MASK | NEUTRAL)
    }

    /// A mark with the bias pattern, biased to `owner` under the epoch of `prototype`.
    #[inline]
    pub(crate) fn biased_to(self, owner: usize, prototype: Self) -> Self {
        Self(self.0 & AGE_MASK | prototype.0 | owner as u64)
    }

    /// A biasable prototype, one epoch later.
    pub(crate) fn in_next_epoch(self) -> Self {
        Self((self.0 + (1 << EPOCH_SHIFT)) & EPOCH_MASK | BIASED)
    }

    #[inline]
    pub(crate) fn thin(owner: usize) -> Self {
        Self(owner as u64)
    }

    #[inline]
    pub(crate) fn inflated(monitor: usize) -> Self {
        Self(monitor as u64 | INFLATED_TAG)
    }

    pub(crate) fn forwarded(address: usize) -> Self {
        Self(address as u64 | FORWARDED_TAG)
    }

    pub(crate) fn forwarding_address(self) -> Option<usize> {
        (self.0 & TAG_MASK == FORWARDED_TAG).then_some((self.0 & !TAG_MASK) as usize)
    }
}
