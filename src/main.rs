//! The `solveonce` command.

fn main() {}
