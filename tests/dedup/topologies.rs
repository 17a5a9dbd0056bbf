//! Passwords, sockets, TLS, Sentinel and Cluster.

use std::fs;
use std::time::Duration;

use rcgen::CertifiedKey;
use solveonce::dedup::Outcome::{FailedOpen, Ran, Replayed, Waited};
use solveonce::dedup::{Dedup, Options, SetupError};
use solveonce::protocol::RecordState;
use tempfile::TempDir;

use crate::app::{Fleet, Instance, KEY, eventually, key, patient, pay};
use crate::outages::replays_a_slow_burst;
use crate::proxy::Proxy;
use crate::redis_server::{Redis, free_port};

/// Two instances at `url` share locks and records, for keys that spread over any cluster.
async fn deduplicates(fleet: &Fleet, url: &str, options: Options) -> (Instance, Instance) {
    let (owner, other) = (fleet.instance_at(url, options.clone()), fleet.instance_at(url, options));
    owner.connected().await;
    other.connected().await;
    let first = fleet.runs() + 1;
    let running = owner.begin(pay(&key(first))).await;
    let waiting = other.queue(pay(&key(first))).await;
    running.finish().await.is(Ran, first);
    waiting.await.is(Waited, first);
    for (instance, outcome) in [(&owner, Ran), (&other, Replayed)] {
        for pending in (1..=20).map(|number| instance.send(pay(&key(first + number)))).collect::<Vec<_>>() {
            assert_eq!(pending.await.outcome, Some(outcome));
        }
    }
    (owner, other)
}

#[tokio::test]
async fn a_user_a_password_a_database_and_a_socket() {
    let config = "requirepass root\nuser shop on >p@ss/word ~dedup:* +@all\nunixsocket redis.sock";
    let fleet = Fleet::on(Redis::with_config(config).await);
    deduplicates(&fleet, &format!("redis://shop:p%40ss%2Fword@{}/3", fleet.redis.address()), patient()).await;
    assert!(fleet.redis.query::<String>(&["INFO", "keyspace"]).await.contains("db3:keys=21,expires=21"));
    let socket = fleet.redis.folder().join("redis.sock");
    deduplicates(&fleet, &format!("redis+unix://{}?pass=root", socket.display()), patient()).await;
}

/// A certificate for 127.0.0.1 that servers and clients both present and trust.
struct Tls {
    folder: TempDir,
    options: Options,
}

impl Tls {
    fn new() -> Self {
        let CertifiedKey { cert, signing_key } =
            rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("cert"), cert.pem()).unwrap();
        fs::write(folder.path().join("key"), signing_key.serialize_pem()).unwrap();
        let options = patient()
            .root_certificate(cert.pem())
            .client_certificate(cert.pem(), signing_key.serialize_pem());
        Self { folder, options }
    }

    /// A server with a plain port for the test and a TLS port, whose address is returned, for the layer.
    async fn server(&self, config: &str) -> (Redis, String) {
        let (folder, port) = (self.folder.path().display(), free_port());
        let files =
            format!("tls-cert-file {folder}/cert\ntls-ca-cert-file {folder}/cert\ntls-key-file {folder}/key");
        (
            Redis::with_config(&format!("tls-port {port}\n{files}\n{config}")).await,
            format!("127.0.0.1:{port}"),
        )
    }
}

#[tokio::test]
async fn tls_to_a_server_that_is_trusted_and_to_no_other() {
    let tls = Tls::new();
    let (redis, address) = tls.server("requirepass secret").await;
    let (fleet, url) = (Fleet::on(redis), format!("rediss://:secret@{address}"));
    fleet.instance_at(&url, Tls::new().options).send(pay(KEY)).await.is(FailedOpen, 1);
    deduplicates(&fleet, &url, tls.options).await;
}

#[tokio::test]
async fn a_burst_of_large_replays_over_tls_does_not_count_as_an_outage() {
    let tls = Tls::new();
    let (redis, address) = tls.server("").await;
    let proxy = Proxy::start(address.rsplit_once(':').unwrap().1.parse().unwrap()).await;
    let fleet = Fleet::on(redis);
    let options = tls.options.redis_timeout(Duration::from_millis(700)).fail_closed();
    let app = fleet.instance_at(&format!("rediss://127.0.0.1:{}", proxy.port()), options);
    app.connected().await;
    replays_a_slow_burst(&fleet, &fleet.instance(), &app, &proxy).await;
}

#[tokio::test]
async fn tls_through_sentinel_and_to_a_cluster() {
    let tls = Tls::new();
    let (primary, address) = tls.server("").await;
    let monitor = format!("tls-replication yes\nsentinel monitor main {} 1", address.replace(':', " "));
    let (_sentinel, address) = tls.server(&monitor).await;
    let fleet = Fleet::on(primary);
    deduplicates(&fleet, &format!("rediss+sentinel://{address}/main"), tls.options.clone()).await;

    let (node, address) =
        tls.server(&format!("{CLUSTER}\ntls-cluster yes\ncluster-announce-ip 127.0.0.1")).await;
    node.query::<()>(&["CLUSTER", "ADDSLOTSRANGE", "0", "16383"]).await;
    is_whole(&node).await;
    deduplicates(&fleet, &format!("rediss+cluster://:secret@{address}"), tls.options).await;
}

const REPLICATED: &str = "requirepass secret\nmasterauth secret\nrepl-diskless-sync-delay 0";

/// A primary, its replica, a Sentinel, and a URL whose first Sentinel is down.
async fn sentinel_group() -> (Fleet, Redis, Redis, String) {
    let primary = Redis::with_config(REPLICATED).await;
    let replica = Redis::with_config(&format!("{REPLICATED}\nreplicaof 127.0.0.1 {}", primary.port())).await;
    eventually(async || replica.query::<String>(&["INFO"]).await.contains("master_link_status:up")).await;
    let mut down = Redis::start().await;
    down.kill();
    let config = format!(
        "requirepass watch\nsentinel monitor main 127.0.0.1 {} 1\nsentinel auth-pass main secret\n\
         sentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 3000",
        primary.port()
    );
    let sentinel = Redis::with_config(&config).await;
    let knows_replica = async || {
        let replicas: redis::Value = sentinel.query(&["SENTINEL", "REPLICAS", "main"]).await;
        format!("{replicas:?}").contains("\"ok\"")
    };
    eventually(knows_replica).await;
    let hosts = format!("{},{}", down.address(), sentinel.address());
    let url = format!("redis+sentinel://:secret@{hosts}/main/0?sentinel_password=watch");
    (Fleet::on(primary), replica, sentinel, url)
}

async fn holds(redis: &Redis, keys: usize) {
    eventually(async || redis.query::<usize>(&["DBSIZE"]).await == keys).await;
}

#[tokio::test]
async fn sentinel_fails_over_when_the_primary_dies() {
    let (mut fleet, replica, _sentinel, url) = sentinel_group().await;
    let (owner, _) = deduplicates(&fleet, &url, patient()).await;
    let running = owner.begin(pay(KEY)).await;
    holds(&replica, 22).await;
    fleet.redis.kill();
    running.finish().await.is(Ran, 22);

    owner.drain().await;
    let (fresh, _) = deduplicates(&fleet, &url, patient()).await;
    fresh.send(pay(&key(1))).await.is(Replayed, 1);
    fresh.send(pay(KEY)).await.is(Replayed, 22);
}

#[tokio::test]
async fn an_instance_leaves_a_primary_that_was_demoted_but_still_takes_writes() {
    let (fleet, replica, sentinel, url) = sentinel_group().await;
    let app = fleet.instance_at(&url, patient());
    app.connected().await;
    // The Sentinel can then promote the replica, but never tell the old primary.
    fleet.redis.query::<()>(&["ACL", "SETUSER", "default", "-slaveof", "-replicaof"]).await;
    sentinel.query::<()>(&["SENTINEL", "FAILOVER", "main"]).await;
    // The replica is not asked, because its promotion breaks its clients' connections.
    let ask = ["SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main"];
    eventually(async || sentinel.query::<(String, u16)>(&ask).await.1 == replica.port()).await;
    let witness = fleet.instance_at(&format!("redis://:secret@{}", replica.address()), patient());
    eventually(async || {
        let key = key(fleet.runs());
        app.send(pay(&key)).await;
        witness.look_up(&key).await.state == RecordState::Completed
    })
    .await;
}

const CLUSTER: &str = "requirepass secret\ncluster-enabled yes\ncluster-port {spare_port}";

async fn is_whole(node: &Redis) {
    eventually(async || node.query::<String>(&["CLUSTER", "INFO"]).await.contains("cluster_state:ok")).await;
}

/// Three primaries and a replica of the first.
async fn cluster() -> Vec<Redis> {
    let mut nodes: Vec<Redis> = vec![];
    for slots in [Some(["0", "5000"]), Some(["5001", "11000"]), Some(["11001", "16383"]), None] {
        let node = Redis::with_config(&format!("{CLUSTER}\n{REPLICATED}\ncluster-node-timeout 2000")).await;
        if let Some([first, last]) = slots {
            node.query::<()>(&["CLUSTER", "ADDSLOTSRANGE", first, last]).await;
        }
        let (_, bus): (String, String) = node.query(&["CONFIG", "GET", "cluster-port"]).await;
        for earlier in &nodes {
            earlier.query::<()>(&["CLUSTER", "MEET", "127.0.0.1", &node.port().to_string(), &bus]).await;
        }
        nodes.push(node);
    }
    for node in &nodes {
        is_whole(node).await;
    }
    let first: String = nodes[0].query(&["CLUSTER", "MYID"]).await;
    nodes[3].query::<()>(&["CLUSTER", "REPLICATE", &first]).await;
    for node in &nodes {
        eventually(async || node.query::<String>(&["CLUSTER", "NODES"]).await.contains("slave")).await;
    }
    nodes
}

#[tokio::test]
async fn a_cluster_spreads_records_and_survives_the_loss_of_a_primary() {
    let (fleet, mut nodes) = (Fleet::start().await, cluster().await);
    let url = format!("redis+cluster://:secret@{},{}", nodes[0].address(), nodes[1].address());
    let (owner, _) = deduplicates(&fleet, &url, patient()).await;
    for node in &nodes[..3] {
        assert!(node.query::<usize>(&["DBSIZE"]).await > 0);
    }
    holds(&nodes[3], nodes[0].query(&["DBSIZE"]).await).await;
    let acknowledged = async || nodes[3].query::<String>(&["INFO"]).await.contains("master_link_status:up");
    eventually(acknowledged).await;

    nodes[0].kill();
    for pending in (22..=40).map(|number| owner.send(pay(&key(number)))).collect::<Vec<_>>() {
        assert_eq!(pending.await.status, 201);
    }
    owner.drain().await;
    for node in &nodes[1..] {
        is_whole(node).await;
    }
    let fresh = fleet.instance_at(&url, patient());
    fresh.connected().await;
    for number in 1..=40 {
        assert_eq!(fresh.send(pay(&key(number))).await.outcome, Some(Replayed));
    }
}

#[tokio::test]
async fn a_bad_url_is_an_error_that_does_not_repeat_the_password() {
    for url in [
        "",
        "127.0.0.1:6379",
        "http://:hunter2@127.0.0.1",
        "redis://:hunter2@127.0.0.1:port",
        "redis+ring://:hunter2@127.0.0.1",
        "redis+cluster://:hunter2@",
        "redis+sentinel://:hunter2@127.0.0.1:1",
        "redis+sentinel://127.0.0.1:1/main?password=hunter2",
    ] {
        let error = Dedup::new(url).unwrap_err();
        assert!(matches!(error, SetupError::Redis(_)) && !error.to_string().contains("hunter2"), "{url}");
    }
}

#[test]
fn a_handle_needs_a_runtime() {
    assert!(matches!(Dedup::new("redis://127.0.0.1:1"), Err(SetupError::NoRuntime)));
}
