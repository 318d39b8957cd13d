//! The `mbvm` command.

fn main() {}
