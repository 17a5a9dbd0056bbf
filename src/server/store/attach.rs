//! Finding the league's Redis, and starting it if it is the private one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use tokio::time::{Instant, sleep};

use super::Store;
use super::guard::Guard;
use super::health::Health;
use super::private::{DataFolder, DedupRedis, PrivateRedis, Purpose, Repair, StartError, Witness};
use super::settings::DataSettings;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long another app's Redis gets to answer. That app may be checking its log, or starting it again.
const SHARED_REDIS_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Attached {
    pub store: Store,
    private: Option<PrivateRedis>,
    dedup: Option<DedupRedis>,
}

impl Attached {
    pub async fn new(settings: &DataSettings, purpose: Purpose) -> anyhow::Result<Self> {
        let Some(url) = settings.outside_url() else { return Self::private(settings, purpose).await };
        let store = Store::new(url).context("REDIS_URL is not valid")?;
        wait_until_loaded(&store).await;
        Ok(Self { store, private: None, dedup: None })
    }

    async fn private(settings: &DataSettings, purpose: Purpose) -> anyhow::Result<Self> {
        let folder = DataFolder::open(&settings.data_dir()?)?;
        let (url, path) = (folder.url()?, folder.path().display());
        let (witness, health) = (Arc::new(Witness::new(folder.path())), Arc::<Health>::default());
        let deadline = Instant::now() + SHARED_REDIS_TIMEOUT;
        let private = loop {
            let started = PrivateRedis::start(&folder, &witness, &health, purpose).await;
            if let Some(private) = started.map_err(|error| with_advice(error, settings))? {
                break Some(private);
            }
            if purpose == (Purpose::Serve { share: false }) {
                bail!("another SolveOnce is using the data folder {path}: stop it, or set DATA_DIR");
            }
            if wait_until_loaded(&Store::new(&url)?).await {
                break None;
            }
            ensure!(
                Instant::now() < deadline,
                "another SolveOnce is using the data folder {path}, and its Redis does not answer: see its log"
            );
            sleep(POLL_INTERVAL).await;
        };
        // A running app of the first release keeps no note of what was acknowledged.
        let witness = witness.has_note().then_some(witness);
        let store = Store::guarded(&url, Guard { health, witness, ..Guard::default() })?;
        Ok(Self { store, private, dedup: None })
    }

    /// Returns where dedup records go unless a setting says otherwise: to an outside Redis with the league, or
    /// else to a second private server. Whoever runs the league's private server starts that one too.
    pub async fn provide_for_dedup(&mut self, settings: &DataSettings) -> anyhow::Result<String> {
        if let Some(url) = settings.outside_url() {
            return Ok(url.to_owned());
        }
        let folder = DedupRedis::folder(&DataFolder::open(&settings.data_dir()?)?)?;
        let url = folder.url()?;
        if self.private.is_some() {
            self.dedup = Some(DedupRedis::start(folder).await);
        }
        Ok(url)
    }

    /// What was done about a damaged log, if anything.
    pub fn repair(&self) -> Option<Repair> {
        self.private.as_ref()?.repair.clone()
    }

    /// Waits until the private server has stopped and cannot be started again, and returns the reason.
    pub async fn failure(&mut self, settings: &DataSettings) -> anyhow::Error {
        match &mut self.private {
            Some(private) => with_advice(private.failure().await, settings),
            None => std::future::pending().await,
        }
    }

    /// Stops the private servers, if this started them.
    pub async fn detach(self) {
        if let Some(dedup) = self.dedup {
            dedup.stop().await;
        }
        if let Some(private) = self.private {
            private.stop().await;
        }
    }
}

/// Waits while Redis loads its data. Returns whether it then answers.
async fn wait_until_loaded(store: &Store) -> bool {
    loop {
        match store.query::<()>(&redis::cmd("PING")).await {
            Err(error) if error.code() == Some("LOADING") => sleep(POLL_INTERVAL).await,
            result => return result.is_ok(),
        }
    }
}

fn with_advice(error: StartError, settings: &DataSettings) -> anyhow::Error {
    match error {
        StartError::Damaged(how) => {
            anyhow!("the league's data is damaged: {how}. {}", settings.how_to_recover())
        }
        StartError::Foreign(how) => anyhow!(
            "{how}. With the one that wrote it on the PATH, run `{}` once: the folder then opens in any. \
             Or `restore` a backup into it",
            settings.command("check")
        ),
        StartError::Other(error) => error,
    }
}
