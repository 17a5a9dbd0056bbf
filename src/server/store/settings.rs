//! The settings that say where the league's data is.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

/// Where the league's data is.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Data")]
pub(crate) struct DataSettings {
    /// The Redis that holds the league [default: a private server in the data folder]
    #[arg(long, env, global = true, hide_env_values = true)]
    pub redis_url: Option<String>,

    /// The folder of the private Redis [default: solveonce in the platform's data folder]
    #[arg(long, env, global = true)]
    data_dir: Option<PathBuf>,

    /// The folder for automatic backups [default: backups in the data folder]
    #[arg(long, env, global = true)]
    backup_dir: Option<PathBuf>,
}

impl DataSettings {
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
}
