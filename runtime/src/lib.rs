//! Objects, locks, threads and the collector of mbvm.

pub mod cards;
mod config;
mod frames;
pub mod low;
pub mod mark;
mod object;
mod os;
mod root;
mod shape;

pub use config::Config;
pub use frames::{Frames, Token};
pub use mark::{LockState, Mark};
pub use object::{ObjectRef, Value, layout};
pub use root::Root;
pub use shape::Shape;
