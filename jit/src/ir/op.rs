//! The operations of the IR, and what each may do.

use crate::decision::Verdict;
use mbvm_vm::{
    BinaryOp, Class, Cond, Field, Intrinsic, Kind, LinkError, Literal, LockStates, Method, Pc, Reg, Storage, UnaryOp,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// A removed node, until the next cleanup.
    Nothing,
    /// A block's parameter.
    Param,
    Const(u64),
    /// An immortal object, loaded from its root wherever it is used.
    Root(Constant),
    /// A register of the interpreter frame that on-stack replacement takes over.
    OsrValue(Reg),
    /// `object`: the hold that this frame has on it, by the register of its token.
    OsrHold(Reg),

    Unary(UnaryOp),
    Binary(BinaryOp, Kind),
    /// An intrinsic that depends on its arguments alone.
    Pure(Intrinsic),
    /// `test's arguments, if true, if false`.
    Select(Test),
    /// `value`: the same reference, with more known about it. Exists only while the graph is built.
    Narrow,
    /// `array`.
    Length,

    /// `place's arguments`.
    Load(Place),
    /// `place's arguments, value`.
    Store(Place),
    /// A store into an object that escape analysis has just allocated: the interpreter never sees it half done.
    Init(Place),
    /// `source, from, destination, to, count`, all checked.
    Copy(Storage),
    /// `a, b`: whether two byte arrays have the same contents.
    EqualBytes,
    /// `object`: its identity hash if the mark shows it, or zero.
    VisibleHash,
    /// `object`: its `Class` object if that has been made, or null.
    VisibleClass,
    /// `object, offset, operands`.
    Atomic(Intrinsic),
    SpinWait,

    /// An instance, or given `length` an array. A biased one is reserved for this thread from the start.
    New {
        class: &'static Class,
        biased: bool,
    },
    /// `length, model`: an array of the model's class.
    NewLike,

    /// `object`: takes its lock and yields the hold.
    Lock(LockPath),
    /// `hold`.
    Unlock,
    /// Stands where the source takes a lock and this code does not.
    Removed(Verdict),

    /// `arguments`.
    Call(Callee),
    /// Leaves with its own state if the call before it threw.
    CheckException,
    /// Yields the pending exception, and clears it.
    TakeException,
    /// Leaves unless the test has this outcome.
    Guard(Test, bool),
    /// Leaves now and then, under `DeoptimizeALot`.
    StressExit,
    Checkpoint,
    /// Serves requests from other threads, once for this many iterations of the source's loop.
    Poll(u32),
    /// Polls, and throws if the stack is full.
    StackCheck,

    /// `the target's parameters`.
    Jump,
    /// To the first successor if the test holds.
    Branch(Test),
    /// `value`: one successor for each case, then the default.
    Switch(&'static [(i32, Pc)]),
    /// `value`, if there is one.
    Return,
    /// Leaves at the latest checkpoint.
    Exit,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Literal(&'static Literal),
    Static(&'static Field),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    /// `a, b`. A comparison of floats is false if either is NaN, except for `Ne`.
    Compare(Cond, Kind),
    /// `index, length`: unsigned less-than.
    Below,
    /// `object`: is an instance of the class. Null gives the flag's value.
    Instance(&'static Class, bool),
    /// `object`, not null: has just this class.
    Exact(&'static Class),
    /// `a, b`, not null.
    ClassesDiffer,
    /// `array, value`: the array may hold the value.
    Storable,
    /// `object`, held: some thread may be waiting on it.
    HasWaiters,
    /// The call before threw.
    Threw,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// `object`.
    Field(&'static Field),
    /// `array, index`.
    Element(Storage),
    Static(&'static Field),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Direct(&'static Method),
    /// The method compiled without locks on the arguments in this bit set.
    Unlocked(&'static Method, u32),
    Virtual(&'static Method),
    Interface(&'static Method),
    Initialize(&'static Class),
    Literal(&'static Literal),
    ThrowLinkError(&'static LinkError),
    /// `a, b`: throws the exception that the node's source instruction raises for these operands.
    ThrowFailedCheck,
}

/// How a lock is taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LockPath {
    /// The states of the mark for which there is machine code. Another state is a side exit.
    Seen(LockStates),
    /// No other thread can see the object yet, so its mark is simply written.
    Unpublished,
    /// The thread holds the lock already.
    Recursive,
}

impl LockPath {
    pub const ANY: LockPath = LockPath::Seen(LockStates { biased: true, biasable: true, thin: true, inflated: true });
}

impl Callee {
    /// The method that the source calls.
    pub fn method(self) -> Option<&'static Method> {
        use Callee::*;
        match self {
            Direct(method) | Unlocked(method, _) | Virtual(method) | Interface(method) => Some(method),
            _ => None,
        }
    }
}

impl Place {
    pub fn storage(self) -> Storage {
        match self {
            Place::Field(field) | Place::Static(field) => field.storage,
            Place::Element(storage) => storage,
        }
    }

    pub fn is_volatile(self) -> bool {
        matches!(self, Place::Field(field) | Place::Static(field) if field.is_volatile())
    }
}

impl Op {
    /// Belongs to no block.
    pub fn is_floating(self) -> bool {
        matches!(self, Op::Const(_) | Op::Root(_))
    }

    /// Yields the same value whenever it has the same arguments.
    pub fn is_pure(self) -> bool {
        matches!(self, Op::Unary(_) | Op::Binary(..) | Op::Pure(_) | Op::Select(_) | Op::Length)
    }

    /// May go if nothing uses its value.
    pub fn is_removable(self) -> bool {
        match self {
            Op::Load(place) => !place.is_volatile(),
            Op::Nothing | Op::Narrow | Op::OsrValue(_) | Op::EqualBytes | Op::VisibleHash | Op::VisibleClass => true,
            op => op.is_pure(),
        }
    }

    /// Must not happen twice, so no later node may resume at an earlier checkpoint.
    pub fn has_effect(self) -> bool {
        matches!(self, Op::Store(_) | Op::Copy(_) | Op::Atomic(_) | Op::Call(_) | Op::TakeException)
    }

    /// May resume the interpreter at the latest checkpoint.
    pub fn can_exit(self) -> bool {
        match self {
            Op::Lock(path @ LockPath::Seen(_)) => path != LockPath::ANY,
            Op::Guard(..) | Op::StressExit | Op::New { .. } | Op::NewLike | Op::Exit => true,
            op => matches!(op, Op::Call(Callee::Interface(_))),
        }
    }

    /// Objects may move and locks may change their state here.
    pub fn is_safepoint(self) -> bool {
        use Op::*;
        matches!(self, Call(_) | New { .. } | NewLike | Lock(LockPath::Seen(_)) | Poll(_) | StackCheck)
    }

    /// Other threads' writes may become visible here, so earlier loads say nothing about later ones.
    pub fn acquires(self) -> bool {
        match self {
            Op::Load(place) | Op::Store(place) => place.is_volatile(),
            op => matches!(op, Op::Call(_) | Op::Atomic(_) | Op::SpinWait | Op::Lock(LockPath::Seen(_))),
        }
    }
}
