//! Lua scripts, each with a Rust type for its arguments and one for its reply.

use std::sync::OnceLock;

use anyhow::{anyhow, ensure};
use redis::FromRedisValue;
use serde::Serialize;

use super::key::Keys;
use super::{AppResult, Store, own_keys};

/// The arguments of one atomic step, which its Lua reads as the table `args`.
///
/// A script has no rollback, so it checks everything before its first write. It may be sent twice, so its
/// second run changes nothing and gives the same reply.
pub(crate) trait Script: Serialize + Sync {
    type Reply: FromRedisValue;

    fn program() -> &'static Program;
}

/// Makes a type the arguments of a script: `script!(Arguments => Reply, "file.lua", [IMPORTS])`.
///
/// An import is the `KEYS` of a module, a [`FieldList`], or a [`Lua`] with functions.
macro_rules! script {
    ($arguments:ty => $reply:ty, $file:literal, [$($import:path),*]) => {
        impl $crate::server::store::Script for $arguments {
            type Reply = $reply;

            fn program() -> &'static $crate::server::store::Program {
                use $crate::server::store::{Lua, Program};
                static PROGRAM: Program = Program::new(Lua::new(include_str!($file), &[$(&$import),*]));
                &PROGRAM
            }
        }
    };
}
pub(crate) use script;

/// Something that a script can build on.
pub(crate) trait Import: Sync {
    /// Appends its Lua, after that of its own imports.
    fn append_to(&self, chunks: &mut Vec<String>);
}

/// Lua source, and what has to come before it.
pub(crate) struct Lua {
    source: &'static str,
    imports: &'static [&'static dyn Import],
}

impl Lua {
    pub const fn new(source: &'static str, imports: &'static [&'static dyn Import]) -> Self {
        Self { source, imports }
    }
}

static PRELUDE: Lua = Lua::new(include_str!("prelude.lua"), &[&own_keys::KEYS]);

impl Import for Lua {
    fn append_to(&self, chunks: &mut Vec<String>) {
        for import in self.imports {
            import.append_to(chunks);
        }
        append_once(chunks, self.source.to_owned());
    }
}

impl Import for Keys {
    fn append_to(&self, chunks: &mut Vec<String>) {
        for key in self.0 {
            append_once(chunks, format!("local {} = '{}'", key.lua_name, key.name()));
        }
    }
}

/// Some names of fields, which a script knows as a list called `lua_name`.
pub(crate) struct FieldList {
    pub lua_name: &'static str,
    pub names: &'static [&'static str],
}

impl Import for FieldList {
    fn append_to(&self, chunks: &mut Vec<String>) {
        append_once(chunks, format!("local {} = {{ '{}' }}", self.lua_name, self.names.join("', '")));
    }
}

fn append_once(chunks: &mut Vec<String>, chunk: String) {
    if !chunks.contains(&chunk) {
        chunks.push(chunk);
    }
}

/// A script's Lua, which is put together when it first runs.
pub(crate) struct Program {
    main: Lua,
    assembled: OnceLock<anyhow::Result<redis::Script>>,
}

impl Program {
    pub const fn new(main: Lua) -> Self {
        Self { main, assembled: OnceLock::new() }
    }

    fn assemble(&self, steps: &[&'static Lua], arguments: &str) -> anyhow::Result<redis::Script> {
        let mut chunks = Vec::new();
        for lua in [&PRELUDE].into_iter().chain(steps.iter().copied()).chain([&self.main]) {
            lua.append_to(&mut chunks);
        }
        let source = chunks.join("\n");
        check_argument_names(&source, arguments)?;
        Ok(redis::Script::new(&source))
    }
}

/// Lua would read a misspelt argument as `nil`, perhaps in a branch that seldom runs.
fn check_argument_names(source: &str, arguments: &str) -> anyhow::Result<()> {
    let arguments: serde_json::Value = serde_json::from_str(arguments)?;
    for after_dot in source.split("args.").skip(1) {
        let name =
            after_dot.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
        ensure!(arguments.get(name).is_some(), "a script reads `args.{name}`, which its type does not have");
    }
    Ok(())
}

impl Store {
    pub async fn run<S: Script>(&self, script: &S) -> AppResult<S::Reply> {
        self.run_after(&[], script).await
    }

    /// Like [`Self::run`], for a frequent script that writes no record, and so needs no guard against losing one.
    pub async fn run_unmarked<S: Script>(&self, script: &S) -> AppResult<S::Reply> {
        self.clone().invoke(&[], script).await
    }

    /// Runs `steps` and then `script`, all in one atomic step. A script always has the same steps.
    pub async fn run_after<S: Script>(&self, steps: &[&'static Lua], script: &S) -> AppResult<S::Reply> {
        self.marking().invoke(steps, script).await
    }

    async fn invoke<S: Script>(mut self, steps: &[&'static Lua], script: &S) -> AppResult<S::Reply> {
        let (program, arguments) = (S::program(), serde_json::to_string(script)?);
        let assembled = program.assembled.get_or_init(|| program.assemble(steps, &arguments));
        let assembled = assembled.as_ref().map_err(|error| anyhow!("{error}"))?;
        Ok(assembled.arg(arguments).invoke_async(&mut self).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_argument_is_an_error_even_in_a_branch_that_does_not_run() {
        let arguments = r#"{"user":"a","version":null}"#;
        assert!(check_argument_names("if args.version then return args.user end", arguments).is_ok());
        let error = check_argument_names("if false then return args.usr end", arguments).unwrap_err();
        assert!(error.to_string().contains("`args.usr`"));
    }
}
