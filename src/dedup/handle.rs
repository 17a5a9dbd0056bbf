//! The handle, and the state that its clones and layers share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use http::request::Parts;
use tokio::runtime::Handle;

use super::digest::Digest;
use super::fingerprint::Fingerprinter;
use super::identity::id_of_client_key;
use super::local::LocalState;
use super::record::{DedupRecord, RedisValue};
use super::store::RecordStore;
use super::{DedupLayer, Options, SetupError, upkeep};
use crate::protocol::{RecordState, RecordedResponse, RequestRecord};

/// One instance's connection to the dedup records. Clones are cheap and share everything.
#[derive(Clone)]
pub struct Dedup(pub(super) Arc<DedupState>);

pub(super) struct DedupState {
    pub options: Options,
    pub store: RecordStore,
    pub fingerprinter: Fingerprinter,
    local: Mutex<LocalState>,
}

impl DedupState {
    pub fn local(&self) -> MutexGuard<'_, LocalState> {
        self.local.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The work that [`Dedup::drain`] left unfinished.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{running} requests are still running, and {unsaved} responses are not in Redis")]
#[non_exhaustive]
pub struct Undrained {
    /// The keys that a request still holds or waits for.
    pub running: usize,
    /// The responses that Redis has not taken.
    pub unsaved: usize,
}

impl Dedup {
    /// Connects in the background with the default [`Options`], so it succeeds while Redis is down.
    ///
    /// | Redis | URL |
    /// |---|---|
    /// | One server | `redis://[user:password@]host[:port][/db]` |
    /// | On a Unix socket | `redis+unix:///path[?db=…&user=…&pass=…]` |
    /// | Sentinel | `redis+sentinel://[user:password@]host:port,…/name[/db][?sentinel_username=…&sentinel_password=…]` |
    /// | Cluster | `redis+cluster://[user:password@]host:port,…` |
    ///
    /// `rediss`, `rediss+sentinel` and `rediss+cluster` use TLS, with the program's own rustls provider.
    /// A program that has none enables this crate's `tls-ring` feature.
    pub fn new(url: &str) -> Result<Self, SetupError> {
        Self::with_options(url, Options::default())
    }

    /// As [`new`](Self::new), with other settings.
    pub fn with_options(url: &str, options: Options) -> Result<Self, SetupError> {
        let runtime = Handle::try_current().map_err(|_| SetupError::NoRuntime)?;
        let store = RecordStore::open(url, &options)?;
        let state = Arc::new(DedupState {
            local: Mutex::new(LocalState::new(&options)),
            fingerprinter: Fingerprinter::new(),
            store,
            options,
        });
        runtime.spawn(upkeep::renew_leases(Arc::downgrade(&state), state.options.lease));
        runtime.spawn(upkeep::tidy(Arc::downgrade(&state)));
        Ok(Self(state))
    }

    /// A layer whose keys are private to the user that `scope_of` names.
    ///
    /// Authentication must run first, in an outer layer. A write for which `scope_of` returns `None` gets
    /// [`Refusal::NoScope`](super::Refusal). The scope appears in logs, so make it an id and not a token.
    pub fn layer(&self, scope_of: impl Fn(&Parts) -> Option<String> + Send + Sync + 'static) -> DedupLayer {
        DedupLayer::new(self.clone(), Arc::new(scope_of))
    }

    /// What Redis holds for a client's key, or else what this instance holds.
    ///
    /// [`RecordState::Unknown`] does not prove that the request never ran: its record may have expired, or
    /// Redis may be down. Sending it again with the same key is the way to find out.
    pub async fn look_up(&self, scope: &str, key: &str) -> RequestRecord {
        let id = id_of_client_key(scope, key);
        let in_redis = self.0.store.read(id).await;
        let here = self.0.local().look_up(id, Instant::now());
        let (state, response, expires_in) = match (in_redis, here) {
            (Some((RedisValue::Record(record), left)), _) | (_, Some((RedisValue::Record(record), left))) => {
                (RecordState::Completed, as_text(&record), left)
            }
            (Some((RedisValue::Lock(_), left)), _) | (_, Some((RedisValue::Lock(_), left))) => {
                (RecordState::InFlight, None, left)
            }
            _ => (RecordState::Unknown, None, None),
        };
        RequestRecord { state, response, expires_in_ms: expires_in.map(|left| left.as_millis() as u64) }
    }

    /// Whether Redis answered the last time that it was asked, and is new enough for the layer.
    pub fn is_connected(&self) -> bool {
        self.0.store.is_connected()
    }

    /// Waits up to `limit` for every handler to finish and every response to be stored.
    ///
    /// Call it after the server has stopped: a graceful shutdown waits for connections, and so not for a
    /// handler whose client has hung up.
    pub async fn drain(&self, limit: Duration) -> Result<(), Undrained> {
        let started = Instant::now();
        loop {
            let left = self.0.local().unfinished();
            if left == (Undrained { running: 0, unsaved: 0 }) {
                // Commands run in order, so once this read is answered every lock has been freed.
                self.0.store.read(Digest::default()).await;
                return Ok(());
            }
            if started.elapsed() >= limit {
                return Err(left);
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}

impl std::fmt::Debug for Dedup {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Dedup").field(&self.0.options).finish()
    }
}

fn as_text(record: &DedupRecord) -> Option<RecordedResponse> {
    let response = record.response()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Some(RecordedResponse {
        status: response.status().as_u16(),
        headers: response
            .headers()
            .iter()
            .map(|(name, value)| (name.to_string(), text(value.as_bytes())))
            .collect(),
        body: text(&response.body().data),
    })
}
