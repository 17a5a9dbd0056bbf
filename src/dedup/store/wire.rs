//! A list of Redis commands that borrow their arguments.
//!
//! A `redis::Pipeline` allocates for each command, and copies a stored response twice on its way out. With
//! one, a request takes 11% more instructions in the benchmark's `new-500k` case.

use redis::{Cmd, RedisWrite};

use crate::dedup::digest::Digest;

#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    Data(&'a [u8]),
    Number(u64),
    /// A prefix, followed by an id in hex.
    Key(&'a str, Digest),
}

#[derive(Default)]
pub(super) struct Commands<'a> {
    arguments: Vec<Argument<'a>>,
    /// Where each command ends in `arguments`.
    ends: Vec<usize>,
}

impl<'a> Commands<'a> {
    pub fn with_capacity(commands: usize) -> Self {
        const ARGUMENTS_OF_A_SET: usize = 7;
        Self {
            arguments: Vec::with_capacity(ARGUMENTS_OF_A_SET * commands),
            ends: Vec::with_capacity(commands),
        }
    }

    /// Adds a command. Its name is its first argument.
    pub fn push(&mut self, command: impl IntoIterator<Item = Argument<'a>>) {
        self.arguments.extend(command);
        self.ends.push(self.arguments.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Argument<'a>]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.arguments[start..end])
    }
}

/// A copy of `command` that redis-rs can send.
pub(super) fn to_cmd(command: &[Argument]) -> Cmd {
    let mut cmd = Cmd::with_capacity(command.len(), 256);
    for argument in command {
        match *argument {
            Argument::Data(bytes) => cmd.write_arg(bytes),
            Argument::Number(number) => cmd.write_arg_fmt(number),
            Argument::Key(prefix, id) => cmd.write_arg(&[prefix.as_bytes(), &id.hex()].concat()),
        }
    }
    cmd
}
