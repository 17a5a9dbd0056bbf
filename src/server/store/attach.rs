//! Finding the league's Redis, and starting it if it is the private one.

use std::time::Duration;

use anyhow::{Context, bail};

use super::Store;
use super::private::{DataFolder, PrivateRedis};
use super::settings::DataSettings;

const LOADING_POLL: Duration = Duration::from_millis(100);

/// What to do when another app runs the data folder's Redis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfInUse {
    Refuse,
    Share,
}

pub(crate) struct Attached {
    pub store: Store,
    pub url: String,
    private: Option<PrivateRedis>,
}

impl Attached {
    pub async fn new(settings: &DataSettings, if_in_use: IfInUse) -> anyhow::Result<Self> {
        let attached = match settings.redis_url.clone().filter(|url| !url.is_empty()) {
            Some(url) => {
                Self { store: Store::new(&url).context("REDIS_URL is not valid")?, url, private: None }
            }
            None => {
                let path = settings.data_dir()?;
                let folder = DataFolder::open(&path)?;
                let url = folder.url()?;
                let store = Store::new(&url)?;
                let private = PrivateRedis::start(folder, &store).await?;
                if private.is_none() && if_in_use == IfInUse::Refuse {
                    bail!(
                        "another SolveOnce is using the data folder {}: stop it, or set DATA_DIR",
                        path.display()
                    );
                }
                Self { store, url, private }
            }
        };
        let ping = redis::cmd("PING");
        while attached.store.query::<()>(&ping).await.is_err_and(|error| error.code() == Some("LOADING")) {
            tokio::time::sleep(LOADING_POLL).await;
        }
        Ok(attached)
    }

    /// Stops the private server, if this started it.
    pub async fn detach(self) {
        if let Some(private) = self.private {
            private.stop().await;
        }
    }
}
