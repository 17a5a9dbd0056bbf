//! A league: its Redis, its instances and its command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use redis::FromRedisValue;
use tempfile::TempDir;

use super::process::{Process, Ran};
use super::{Player, Redis, twice, utc_hour};

/// Where each instance listens at present; `None` while it is down.
pub(super) type Addresses = Arc<Mutex<Vec<Option<String>>>>;

/// How a [`TestApp`] differs from one instance on a Redis of its own.
pub struct Setup {
    instances: usize,
    env: Vec<(String, String)>,
    redis_config: String,
    private_folder: Option<String>,
}

/// A league in a temporary folder. All its processes end when it is dropped.
pub struct TestApp {
    instances: Vec<Option<Process>>,
    pub(super) addresses: Addresses,
    env: Vec<(String, String)>,
    redis: Option<Redis>,
    folder: TempDir,
    data_dir: PathBuf,
}

impl Setup {
    pub fn instances(self, instances: usize) -> Self {
        Self { instances, ..self }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Lines of `redis.conf` for the league's Redis.
    pub fn redis_config(self, config: &str) -> Self {
        Self { redis_config: config.into(), ..self }
    }

    /// Leaves the app to run its own Redis, in a data folder called `name`.
    pub fn private_redis(self, name: &str) -> Self {
        Self { private_folder: Some(name.into()), ..self }
    }

    /// The league, with no instance running yet.
    pub async fn prepare(self) -> TestApp {
        let folder = TempDir::new().unwrap();
        let data_dir = folder.path().join(self.private_folder.as_deref().unwrap_or("unused"));
        let redis = match self.private_folder {
            None => Some(Redis::with_config(&self.redis_config).await),
            Some(_) => None,
        };
        let mut app = TestApp {
            instances: (0..self.instances).map(|_| None).collect(),
            addresses: Arc::new(Mutex::new(vec![None; self.instances])),
            env: vec![],
            redis,
            folder,
            data_dir: data_dir.clone(),
        };
        app.set_env("PORT", "0");
        // A league takes the machine's time zone. In this one it is noon, so no test meets midnight.
        app.set_env("TZ", &format!("Etc/GMT{:+}", utc_hour() - 12));
        app.set_env("DATA_DIR", data_dir.to_str().unwrap());
        if let Some(redis) = &app.redis {
            let url = if twice::is_wanted() { twice::start(redis.port()).await } else { redis.url() };
            app.set_env("REDIS_URL", &url);
        }
        app.env.extend(self.env);
        app
    }

    pub async fn start(self) -> TestApp {
        let mut app = self.prepare().await;
        for instance in 0..app.instances.len() {
            app.launch(instance).await;
        }
        app
    }
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with().start().await
    }

    pub fn with() -> Setup {
        Setup { instances: 1, env: vec![], redis_config: String::new(), private_folder: None }
    }

    /// A browser in which nobody is signed in.
    pub fn visitor(&self) -> Player {
        Player::visitor(self)
    }

    /// Registers a player, who stays signed in.
    pub async fn player(&self, name: &str) -> Player {
        self.visitor().enter("/api/auth/register", name).await
    }

    /// Signs a player in, in a new browser.
    pub async fn sign_in(&self, name: &str) -> Player {
        self.visitor().enter("/api/auth/login", name).await
    }

    /// Registers a player called Host, and makes them one.
    pub async fn host(&self) -> Player {
        let host = self.player("Host").await;
        self.run(&["make-host", "Host"]).await.ok();
        host
    }

    /// Changes a setting for the processes that start from now on.
    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.push((name.into(), value.into()));
    }

    /// Runs the binary to its end, with the league's settings.
    pub async fn run(&self, args: &[&str]) -> Ran {
        Process::spawn(&self.env, args).finished().await
    }

    /// Starts an instance that is not running.
    pub async fn launch(&mut self, instance: usize) {
        let address = self.instances[instance].insert(Process::spawn(&self.env, &[])).address().await;
        self.addresses.lock().unwrap()[instance] = Some(address);
    }

    /// `kill -9`.
    pub fn kill(&mut self, instance: usize) {
        self.addresses.lock().unwrap()[instance] = None;
        self.instances[instance] = None;
    }

    pub fn signal(&self, instance: usize, name: &str) {
        self.process(instance).signal(name);
    }

    /// Asks an instance to stop, and waits until it has.
    pub async fn stop(&mut self, instance: usize) -> Ran {
        self.signal(instance, "TERM");
        self.ended(instance).await
    }

    /// Waits until an instance has ended.
    pub async fn ended(&mut self, instance: usize) -> Ran {
        self.addresses.lock().unwrap()[instance] = None;
        self.instances[instance].take().unwrap().finished().await
    }

    /// The first instance's address.
    pub fn url(&self) -> String {
        self.addresses.lock().unwrap()[0].clone().unwrap()
    }

    /// What the first instance has printed.
    pub fn stdout(&self) -> String {
        self.process(0).stdout()
    }

    /// What the first instance has logged.
    pub fn logs(&self) -> String {
        self.process(0).stderr()
    }

    fn process(&self, instance: usize) -> &Process {
        self.instances[instance].as_ref().expect("that instance is not running")
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    /// The path of a file in the league's temporary folder.
    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    /// The league's Redis, unless the app runs its own.
    pub fn redis(&mut self) -> &mut Redis {
        self.redis.as_mut().unwrap()
    }

    pub async fn redis_pid(&self) -> String {
        self.query::<redis::InfoDict>(&["INFO", "server"]).await.get("process_id").unwrap()
    }

    /// A private Redis holds this lock for as long as it runs.
    pub fn private_redis_is_running(&self) -> bool {
        std::fs::File::open(self.data_dir.join("redis.log")).unwrap().try_lock().is_err()
    }

    pub(super) fn redis_url(&self) -> String {
        let private = || format!("redis+unix://{}/redis.sock", self.data_dir.display());
        self.redis.as_ref().map_or_else(private, Redis::url)
    }

    /// Runs one command on the league's Redis.
    pub async fn query<T: FromRedisValue>(&self, words: &[&str]) -> T {
        query(&self.redis_url(), words).await
    }

    /// Sets the league's clock, which then runs on from `time`.
    pub async fn set_clock(&self, time: &str) {
        let offset = time.parse::<jiff::Timestamp>().unwrap().duration_since(jiff::Timestamp::now());
        self.query::<()>(&["SET", "solveonce:clock-offset", &offset.as_millis().to_string()]).await;
    }

    /// Every key of the league's Redis, with its content.
    pub async fn snapshot(&self) -> BTreeMap<String, String> {
        let mut snapshot = BTreeMap::new();
        let keys = self.query::<Vec<String>>(&["KEYS", "*"]).await;
        // That counter also rises when a script writes what was there already.
        for key in keys.into_iter().filter(|key| key != "solveonce:changes") {
            let content = match self.query::<String>(&["TYPE", &key]).await.as_str() {
                "hash" => format!("{:?}", self.query::<BTreeMap<String, String>>(&["HGETALL", &key]).await),
                "zset" => {
                    self.query::<Vec<String>>(&["ZRANGE", &key, "0", "-1", "WITHSCORES"]).await.join(" ")
                }
                "list" => self.query::<Vec<String>>(&["LRANGE", &key, "0", "-1"]).await.join(" "),
                "stream" => format!("{:?}", self.query::<redis::Value>(&["XRANGE", &key, "-", "+"]).await),
                _ => String::from_utf8_lossy(&self.query::<Vec<u8>>(&["GET", &key]).await).into(),
            };
            snapshot.insert(key, content);
        }
        snapshot
    }

    /// Deletes every dedup record, as if all windows had passed.
    pub async fn forget_dedup_records(&self) {
        for key in self.dedup_records().await {
            self.query_dedup::<()>(&["DEL", &key]).await;
        }
    }

    pub async fn dedup_records(&self) -> Vec<String> {
        self.query_dedup(&["KEYS", "*dedup*"]).await
    }

    /// Runs one command on the Redis that has the dedup records by default.
    pub async fn query_dedup<T: FromRedisValue>(&self, words: &[&str]) -> T {
        let private = || format!("redis+unix://{}/dedup/redis.sock", self.data_dir.display());
        query(&self.redis.as_ref().map_or_else(private, Redis::url), words).await
    }
}

pub(super) async fn query<T: FromRedisValue>(url: &str, words: &[&str]) -> T {
    let patient = redis::AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
    let client = redis::Client::open(url).unwrap();
    let mut connection = client.get_multiplexed_async_connection_with_config(&patient).await.unwrap();
    redis::cmd(words[0]).arg(&words[1..]).query_async(&mut connection).await.unwrap()
}
