//! What execution keeps for each method.

/// What execution keeps for each method.
#[derive(Default)]
pub struct MethodState {}

pub(crate) fn interpreter_entry() -> usize {
    0
}
