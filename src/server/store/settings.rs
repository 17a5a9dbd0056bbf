//! The settings that say where the league's data is.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use clap::builder::BoolishValueParser;

use super::daily::DailyBackups;

/// Where the league's data is.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Data")]
pub(crate) struct DataSettings {
    /// The Redis that holds the league [default: a private server in the data folder]
    #[arg(long, env, global = true, hide_env_values = true)]
    redis_url: Option<String>,

    /// The folder of the private Redis [default: solveonce in the platform's data folder]
    #[arg(long, env, global = true)]
    data_dir: Option<PathBuf>,

    /// The folder for automatic backups [default: backups in the data folder]
    #[arg(long, env, global = true)]
    backup_dir: Option<PathBuf>,

    /// Whether to make a backup each day [default: with the private Redis, or if BACKUP_DIR is set]
    #[arg(long, env, global = true, value_parser = BoolishValueParser::new())]
    daily_backups: Option<bool>,
}

impl DataSettings {
    /// The address of the league's Redis, unless that is the private one.
    pub fn outside_url(&self) -> Option<&str> {
        self.redis_url.as_deref().filter(|url| !url.is_empty())
    }

    pub fn data_dir(&self) -> anyhow::Result<PathBuf> {
        let default = || Some(dirs::data_dir()?.join("solveonce"));
        self.data_dir.clone().or_else(default).context("this user has no home folder: set DATA_DIR")
    }

    pub fn backup_dir(&self) -> anyhow::Result<PathBuf> {
        match &self.backup_dir {
            Some(folder) => Ok(folder.clone()),
            None => Ok(self.data_dir()?.join("backups")),
        }
    }

    /// `None` if they are turned off.
    pub fn daily_backups(&self) -> Option<DailyBackups> {
        let by_default = self.outside_url().is_none() || self.backup_dir.is_some();
        let folder = self.backup_dir().ok().filter(|_| self.daily_backups.unwrap_or(by_default))?;
        Some(DailyBackups::new(folder))
    }

    /// The shell command that runs `subcommand` on this data. It leaves out `REDIS_URL`, which may hold a password.
    pub fn command(&self, subcommand: &str) -> String {
        let data_dir = self.data_dir.as_ref().filter(|_| self.outside_url().is_none());
        let mut words = vec!["solveonce".to_owned()];
        for (flag, folder) in [("--data-dir", data_dir), ("--backup-dir", self.backup_dir.as_ref())] {
            let Some(folder) = folder.and_then(|folder| std::path::absolute(folder).ok()) else { continue };
            let folder = folder.to_string_lossy();
            words.extend(shlex::try_quote(&folder).map(|quoted| format!("{flag} {quoted}")));
        }
        words.push(subcommand.to_owned());
        words.join(" ")
    }

    /// The end of a message about lost data.
    pub fn how_to_recover(&self) -> String {
        let command = self.command("recover");
        match self.daily_backups().filter(|backups| !backups.newest_first().is_empty()) {
            Some(_) => format!(
                "Run `{command}` to go on from what is left or from the newest daily backup, whichever has more"
            ),
            None => format!("Run `{command}` to go on from what is left, or `restore` a backup instead"),
        }
    }
}
