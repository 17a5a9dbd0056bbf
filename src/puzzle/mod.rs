//! Puzzle rules, solvers and generators.
