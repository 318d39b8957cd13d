//! The runtime, driven through its public interface by threads with stand-in frames.

mod bias;
mod collector;
mod monitors;
mod stress;
mod support;
mod threads;
