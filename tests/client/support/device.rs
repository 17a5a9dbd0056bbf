//! A device, and the tabs that share its clock, its local storage and its network.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use solveonce::client::{
    ApiClient, BoxFuture, Clock, MemoryStorage, Page, Record, RequestState, Session, SessionEvent,
    SessionOptions, Storage, StorageError, Storages, TabMessage, Tracker, TrackerOptions, Wait,
};
use tokio::sync::broadcast;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::Network;

#[derive(Clone)]
pub struct TestClock {
    start: Instant,
    offset_ms: Arc<AtomicI64>,
    tasks: Arc<Mutex<JoinSet<()>>>,
}

impl TestClock {
    /// Moves the time of day, with no time passing for timers or the server.
    pub fn jump(&self, seconds: i64) {
        self.offset_ms.fetch_add(seconds * 1000, Relaxed);
    }
}

impl Clock for TestClock {
    fn now_ms(&self) -> u64 {
        (self.offset_ms.load(Relaxed) + self.start.elapsed().as_millis() as i64) as u64
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn spawn(&self, task: BoxFuture<'static, ()>) {
        self.tasks.lock().unwrap().spawn(task);
    }
}

/// Storage with a quota.
pub struct Disk {
    entries: MemoryStorage,
    quota: AtomicUsize,
}

impl Disk {
    /// Leaves no room for another byte.
    pub fn fill(&self) {
        self.quota.store(self.used(), Relaxed);
    }

    fn used(&self) -> usize {
        self.names().iter().filter_map(|name| self.get(name)).map(|value| value.len()).sum()
    }
}

impl Storage for Disk {
    fn get(&self, name: &str) -> Option<String> {
        self.entries.get(name)
    }

    fn set(&self, name: &str, value: &str) -> Result<(), StorageError> {
        let size = self.used() - self.get(name).map_or(0, |old| old.len()) + value.len();
        if size > self.quota.load(Relaxed) { Err(StorageError) } else { self.entries.set(name, value) }
    }

    fn remove(&self, name: &str) {
        self.entries.remove(name);
    }

    fn names(&self) -> Vec<String> {
        self.entries.names()
    }
}

/// What a page was made to do.
#[derive(Clone, Default)]
pub struct Trace {
    pub loads: Vec<String>,
    pub cookies: Vec<(String, String)>,
    pub events: Vec<SessionEvent>,
    pub changes: Vec<(RequestState, Option<Wait>)>,
}

struct TestPage {
    trace: Arc<Mutex<Trace>>,
    cookies: Arc<MemoryStorage>,
    number: usize,
    channel: broadcast::Sender<(usize, TabMessage)>,
}

impl Page for TestPage {
    fn location(&self) -> String {
        "/orders?page=2".into()
    }

    fn load(&self, url: &str) {
        self.trace.lock().unwrap().loads.push(url.into());
    }

    fn set_cookie(&self, name: &str, value: &str) {
        self.trace.lock().unwrap().cookies.push((name.into(), value.into()));
    }

    fn cookie(&self, name: &str) -> Option<String> {
        self.cookies.get(name)
    }

    fn announce(&self, event: &SessionEvent) {
        self.trace.lock().unwrap().events.push(event.clone());
    }

    fn broadcast(&self, message: &TabMessage) {
        let _ = self.channel.send((self.number, message.clone()));
    }
}

pub struct Device {
    pub clock: TestClock,
    pub network: Network,
    pub local: Arc<Disk>,
    /// The cookies that the server has set.
    pub cookies: Arc<MemoryStorage>,
    pub options: TrackerOptions,
    pub session_options: SessionOptions,
    channel: broadcast::Sender<(usize, TabMessage)>,
    tabs: AtomicUsize,
}

/// Dropping it closes it: its tasks stop wherever they are.
pub struct Tab {
    pub client: ApiClient,
    pub session: Session,
    pub tracker: Tracker,
    storage: Arc<dyn Storage>,
    clock: TestClock,
    trace: Arc<Mutex<Trace>>,
}

impl Device {
    /// 2027-01-01T00:00:00Z.
    pub const START_MS: i64 = 1_798_761_600_000;

    pub fn new() -> Self {
        let offset_ms = Arc::new(Self::START_MS.into());
        Self {
            clock: TestClock { start: Instant::now(), offset_ms, tasks: Arc::default() },
            network: Network::default(),
            local: Arc::new(Disk { entries: MemoryStorage::default(), quota: usize::MAX.into() }),
            cookies: Arc::default(),
            options: TrackerOptions::default(),
            session_options: SessionOptions {
                auth_names: vec!["profile".into()],
                ..SessionOptions::default()
            },
            channel: broadcast::Sender::new(64),
            tabs: AtomicUsize::default(),
        }
    }

    /// Opens a tab for whoever is signed in, which starts recovery.
    pub fn open(&self) -> Tab {
        self.load(Arc::new(MemoryStorage::default()))
    }

    pub fn reload(&self, tab: Tab) -> Tab {
        self.load(tab.storage.clone())
    }

    /// Sleeps: the time of day and the server move on, and timers do not.
    pub fn sleep(&self, seconds: u64) {
        self.clock.jump(seconds as i64);
        self.network.api(|api| api.deadline -= Duration::from_secs(seconds));
    }

    fn load(&self, storage: Arc<dyn Storage>) -> Tab {
        let clock = TestClock { tasks: Arc::default(), ..self.clock.clone() };
        let (trace, number) = (Arc::<Mutex<Trace>>::default(), self.tabs.fetch_add(1, Relaxed));
        let page = TestPage {
            trace: trace.clone(),
            cookies: self.cookies.clone(),
            number,
            channel: self.channel.clone(),
        };
        let client = ApiClient::new(self.network.clone(), clock.clone());
        let session = Session::new(&client, page, self.local.clone(), self.session_options.clone());
        let client = client.with_session(session.clone());

        let (receiver, mut messages) = (session.clone(), self.channel.subscribe());
        clock.spawn(Box::pin(async move {
            while let Ok((sender, message)) = messages.recv().await {
                if sender != number {
                    receiver.receive(&message);
                }
            }
        }));
        let (user, info) = self.network.api(|api| (api.user.clone(), api.info()));
        session.start(info);

        let storages = Storages { session: storage.clone(), local: self.local.clone() };
        let tracker = Tracker::new(client.clone(), storages, &user, self.options.clone());
        let log = trace.clone();
        tracker
            .subscribe(move |record| log.lock().unwrap().changes.push((record.state, record.wait)))
            .forever();
        tracker.recover();
        Tab { client, session, tracker, storage, clock, trace }
    }
}

impl Tab {
    pub fn trace(&self) -> Trace {
        self.trace.lock().unwrap().clone()
    }

    /// The state and the wait of `record`, now.
    pub fn standing(&self, record: &Record) -> (RequestState, Option<Wait>) {
        let now = self.tracker.get(&record.key).unwrap();
        (now.state, now.wait)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.clock.tasks.lock().unwrap().abort_all();
    }
}
