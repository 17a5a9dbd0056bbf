//! Owners that are real processes, with the default settings, over real HTTP.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use crate::app::{KEY, eventually};
use crate::redis_server::{Redis, signal};

/// Not a test: the others run this binary again to get `examples/probe.rs` as a process.
#[test]
#[ignore = "the entry point of child processes"]
fn probe_process() {
    if std::env::var_os("PROBE_PROCESS").is_some() {
        crate::probe::main().unwrap();
    }
}

struct Probe {
    child: Child,
    address: String,
}

/// A status, whether it was replayed, and a body.
type Answer = (u16, bool, String);

impl Probe {
    fn start(redis: &Redis) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["processes::probe_process", "--exact", "--ignored", "--nocapture"])
            .envs([("PROBE_PROCESS", "1"), ("PORT", "0"), ("REDIS_URL", &redis.url())])
            .env_remove("BARE")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        let address = lines.find_map(|line| Some(line.ok()?.split_once("listening on ")?.1.to_owned()));
        Self { child, address: address.unwrap() }
    }

    fn request(&self, method: reqwest::Method, path: &str) -> reqwest::RequestBuilder {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        client.request(method, format!("http://{}{path}", self.address))
    }

    /// Sends the same two-second job each time, and again when told to.
    fn work(&self) -> JoinHandle<reqwest::Result<Answer>> {
        let request = self.request(reqwest::Method::POST, "/work?ms=2000").header("idempotency-key", KEY);
        tokio::spawn(async move {
            loop {
                let response = request.try_clone().unwrap().send().await?;
                if !response.headers().contains_key("retry-after") {
                    let replayed = response.headers().contains_key("idempotent-replayed");
                    return Ok((response.status().as_u16(), replayed, response.text().await?));
                }
            }
        })
    }

    async fn answer(&self) -> Answer {
        self.work().await.unwrap().unwrap()
    }

    /// The answer that this process's first run gives.
    fn first_run(&self, replayed: bool) -> Answer {
        (201, replayed, format!("{}-1\n", self.child.id()))
    }

    async fn runs(&self) -> String {
        self.request(reqwest::Method::GET, "/runs").send().await.unwrap().text().await.unwrap()
    }

    async fn has_started(&self) {
        eventually(async || self.runs().await.starts_with('1')).await;
    }

    /// Starts the job and closes the connection while it runs.
    async fn work_and_hang_up(&self) {
        let mut connection = TcpStream::connect(&self.address).await.unwrap();
        let request = format!("POST /work?ms=2000 HTTP/1.1\r\nHost: probe\r\nIdempotency-Key: {KEY}\r\n\r\n");
        connection.write_all(request.as_bytes()).await.unwrap();
        self.has_started().await;
    }

    async fn terminate(&mut self) {
        signal(&self.child, "TERM");
        eventually(async || self.child.try_wait().unwrap().is_some()).await;
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

async fn two_probes() -> (Redis, Probe, Probe) {
    let redis = Redis::start().await;
    let (owner, other) = (Probe::start(&redis), Probe::start(&redis));
    (redis, owner, other)
}

#[tokio::test]
async fn a_killed_owners_key_is_taken_over_when_its_lease_ends() {
    let (_redis, mut owner, successor) = two_probes().await;
    let doomed = owner.work();
    owner.has_started().await;
    owner.child.kill().unwrap();
    assert!(doomed.await.unwrap().is_err());

    let (one, two) = tokio::join!(successor.answer(), successor.answer());
    assert_eq!(
        (one.clone().min(two.clone()), one.max(two)),
        (successor.first_run(false), successor.first_run(true))
    );
    assert_eq!(successor.runs().await, "1 1");
}

#[tokio::test]
async fn an_owner_that_wakes_after_its_successor_has_finished_changes_nothing() {
    let (redis, owner, successor) = two_probes().await;
    let frozen = owner.work();
    owner.has_started().await;
    signal(&owner.child, "STOP");
    assert_eq!(successor.answer().await, successor.first_run(false));

    signal(&owner.child, "CONT");
    assert_eq!(frozen.await.unwrap().unwrap(), owner.first_run(false));
    eventually(async || owner.answer().await == successor.first_run(true)).await;
    assert_eq!(Probe::start(&redis).answer().await, successor.first_run(true));
}

#[tokio::test]
async fn a_client_that_hangs_up_does_not_cancel_its_handler() {
    let (_redis, owner, other) = two_probes().await;
    owner.work_and_hang_up().await;
    assert_eq!(other.answer().await, owner.first_run(true));
    assert_eq!((owner.runs().await, other.runs().await), ("1 1".into(), "0 0".into()));
}

#[tokio::test]
async fn a_shutdown_in_mid_request_answers_and_stores_it() {
    let (_redis, mut owner, other) = two_probes().await;
    let pending = owner.work();
    owner.has_started().await;
    owner.terminate().await;
    assert_eq!(pending.await.unwrap().unwrap(), owner.first_run(false));
    assert_eq!(other.answer().await, owner.first_run(true));
}

#[tokio::test]
async fn a_shutdown_waits_for_a_handler_whose_client_has_gone() {
    let (_redis, mut owner, other) = two_probes().await;
    owner.work_and_hang_up().await;
    owner.terminate().await;
    assert_eq!(other.answer().await, owner.first_run(true));
}
