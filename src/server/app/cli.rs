//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::{Parser, Subcommand};

use super::{features, serve, telemetry};
use crate::server::features::accounts::reset;
use crate::server::features::hosting;
use crate::server::league::check::check;
use crate::server::league::players::{self, Player};
use crate::server::league::{League, opening};
use crate::server::store::{Attached, DataSettings, Purpose, Store};
use crate::server::web::address;
use crate::server::web::settings::Settings;

/// A self-hosted puzzle league in which every action takes effect exactly once.
///
/// With no command, serves the league. Every command also works while it is being served.
#[derive(Parser)]
#[command(name = "solveonce", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    data: DataSettings,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Print the league's address and, until it has a host, a link that makes you one
    Address,
    /// Make a player a host
    MakeHost {
        /// The player's name
        name: String,
    },
    /// Print a link with which a player sets a new password, once, within a day
    ResetPassword {
        /// The player's name
        name: String,
    },
    /// Recompute every score, balance and index from the records, and report any difference
    Check,
    /// Write a consistent copy of the league to a file
    Backup {
        /// The file to write
        file: PathBuf,
    },
    /// Bring a backup back, into a league that has no players or is damaged
    Restore {
        /// The file to read
        file: PathBuf,
    },
    /// After a loss of data, go on from what is left or from the newest daily backup, whichever has more
    Recover,
}

/// Does what the process's arguments ask for.
pub async fn run() -> ExitCode {
    let Cli { command, data, settings } = Cli::parse();
    telemetry::start_logs(settings.log_format, if command.is_some() { "error" } else { "info" });
    let result = match command {
        None => serve::serve(&data, settings).await,
        Some(command) => command.run(&data, &settings).await,
    };
    if let Err(error) = &result {
        eprintln!("solveonce: {error:#}");
    }
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Command {
    async fn run(self, data: &DataSettings, settings: &Settings) -> anyhow::Result<()> {
        let purpose = match &self {
            Self::Restore { file } => {
                // All of the file is read once first, so that a damaged one changes nothing.
                opening::verify(file)?;
                Purpose::Restore
            }
            Self::Recover => Purpose::Recover,
            _ => Purpose::Command,
        };
        let redis = Attached::new(data, purpose).await?;
        let result = self.run_on(&redis, data, settings).await;
        let damaged_log = redis.repair().and_then(|repair| repair.kept_in);
        redis.detach().await;
        println!("{}", result?);
        if let Some(folder) = damaged_log {
            println!("The damaged log is kept in {}.", folder.display());
        }
        Ok(())
    }

    async fn run_on(
        self,
        redis: &Attached,
        data: &DataSettings,
        settings: &Settings,
    ) -> anyhow::Result<String> {
        let (store, schema) = (&redis.store, features::schema());
        if !matches!(self, Self::Backup { .. } | Self::Restore { .. } | Self::Recover) {
            opening::open(store, &schema, data).await?;
        }
        match self {
            Self::Address => {
                let address = address::for_command(store, settings).await?;
                let mut lines = vec![format!("SolveOnce is at {address}")];
                lines.extend(hosting::role::offer(store, &League::load(store).await?, &address).await?);
                Ok(lines.join("\n"))
            }
            Self::MakeHost { name } => {
                let player = find(store, &name).await?;
                hosting::role::appoint(store, &player.id).await?;
                Ok(format!("{} is now a host.", player.name))
            }
            Self::ResetPassword { name } => {
                let player = find(store, &name).await?;
                let address = address::for_command(store, settings).await?;
                let link = reset::make_link(store, &address, &player).await?;
                Ok(format!("{} can set a new password here, once, within a day:\n{link}", player.name))
            }
            Self::Check => {
                let mut report = check(store, &schema).await?;
                report.problems.extend(features::audit(store).await?);
                if !report.problems.is_empty() {
                    bail!("the records and their indexes disagree:\n{}", report.problems.join("\n"));
                }
                Ok(format!("All is in order: {}.", report.summary))
            }
            Self::Backup { file } => {
                let summary = opening::back_up(store, &schema, data, &file).await?;
                Ok(format!("Saved {summary} to {}.", file.display()))
            }
            Self::Restore { file } => {
                Ok(format!("Restored {}.", opening::restore(store, &schema, &file).await?))
            }
            Self::Recover => opening::recover(store, &schema, data, redis.repair().is_some()).await,
        }
    }
}

async fn find(store: &Store, name: &str) -> anyhow::Result<Player> {
    players::find(store, name).await?.with_context(|| format!("no player is called {name:?}"))
}
