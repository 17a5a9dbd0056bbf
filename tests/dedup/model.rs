//! Random schedules of duplicates and faults on three instances, checked against a simple model.

use std::collections::HashSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solveonce::dedup::Outcome::{FailedOpen, Ran, Replayed};
use solveonce::dedup::Refusal;
use solveonce::protocol::RecordState;

use crate::app::{Call, Fleet, Instance, Pending, Reply, Running, eventually, key, patient, pay};
use crate::proxy::Proxy;

const INSTANCES: usize = 3;
const KEYS: usize = 6;

#[derive(Debug, Clone, Copy)]
struct Request {
    instance: usize,
    key: usize,
    body: bool,
    /// How its handler will end, with 0 for a panic.
    status: u16,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Send(Request),
    /// Sends it while its instance cannot reach Redis.
    SendCutOff(Request),
    Finish {
        key: usize,
        cut_off: bool,
    },
    HangUp {
        key: usize,
    },
    BreakConnection {
        instance: usize,
    },
    Restart {
        instance: usize,
    },
}

fn steps() -> impl Strategy<Value = Step> {
    let request = || {
        (0..INSTANCES, 0..KEYS, prop::bool::weighted(0.2), prop::sample::select(&[201, 422, 500, 0][..]))
            .prop_map(|(instance, key, body, status)| Request { instance, key, body, status })
    };
    prop_oneof![
        24 => request().prop_map(Step::Send),
        2 => request().prop_map(Step::SendCutOff),
        8 => (0..KEYS, prop::bool::weighted(0.15)).prop_map(|(key, cut_off)| Step::Finish { key, cut_off }),
        3 => (0..KEYS).prop_map(|key| Step::HangUp { key }),
        3 => (0..INSTANCES).prop_map(|instance| Step::BreakConnection { instance }),
        2 => (0..INSTANCES).prop_map(|instance| Step::Restart { instance }),
    ]
}

impl Request {
    fn call(self) -> Call {
        let call = pay(&key(self.key)).body(self.body.to_string());
        if self.status == 0 { call.panicking() } else { call.answered_with(self.status) }
    }

    fn succeeding(self) -> Self {
        Self { status: 201, ..self }
    }

    fn is_stored(self) -> bool {
        matches!(self.status, 201 | 422)
    }
}

/// What the model says of a key.
#[derive(Default)]
enum Key {
    #[default]
    Free,
    Running {
        request: Request,
        run: usize,
        handler: Running,
        hung_up: bool,
        waiters: Vec<(usize, Pending)>,
    },
    Done {
        request: Request,
        run: usize,
        copies: HashSet<usize>,
    },
}

struct World {
    fleet: Fleet,
    instances: Vec<(Instance, Proxy)>,
    keys: [Key; KEYS],
    runs: usize,
}

fn is_replay_or_conflict(reply: &Reply, request: Request, first: Request, run: usize) {
    if request.body == first.body {
        reply.is(Replayed, run);
        assert_eq!(reply.status, first.status);
    } else {
        reply.is_refused(Refusal::KeyReused, 409);
    }
}

impl World {
    async fn take(&mut self, step: Step) {
        match step {
            Step::Send(request) => self.send(request).await,
            Step::SendCutOff(request) => self.send_cut_off(request.succeeding()).await,
            Step::Finish { key, cut_off } => self.finish(key, cut_off).await,
            Step::HangUp { key } => {
                if let Key::Running { handler, hung_up, .. } = &mut self.keys[key] {
                    handler.hang_up().await;
                    *hung_up = true;
                }
            }
            Step::BreakConnection { instance } => self.instances[instance].1.cut(),
            Step::Restart { instance }
                if self.instances[instance].0.dedup.drain(Duration::ZERO).await.is_ok() =>
            {
                self.instances[instance] = self.fleet.proxied(patient()).await;
                for key in &mut self.keys {
                    if let Key::Done { copies, .. } = key {
                        copies.remove(&instance);
                    }
                }
            }
            Step::Restart { .. } => {}
        }
        for (instance, _) in &self.instances {
            instance.catch_up().await;
        }
        assert_eq!(self.fleet.runs(), self.runs, "after {step:?}");
    }

    async fn send(&mut self, request: Request) {
        let app = &self.instances[request.instance].0;
        match &mut self.keys[request.key] {
            key @ Key::Free => {
                self.runs += 1;
                let handler = app.begin(request.call()).await;
                *key = Key::Running { request, run: self.runs, handler, hung_up: false, waiters: vec![] };
            }
            Key::Running { request: first, waiters, .. } if first.body == request.body => {
                waiters.push((request.instance, app.queue(request.succeeding().call()).await));
            }
            Key::Running { .. } => app.send(request.call()).await.is_refused(Refusal::KeyReused, 409),
            Key::Done { request: first, run, copies } => {
                is_replay_or_conflict(&app.send(request.call()).await, request, *first, *run);
                copies.insert(request.instance);
            }
        }
    }

    /// It runs unless its instance has a copy, and its response then counts only if the key was free.
    async fn send_cut_off(&mut self, request: Request) {
        let key = &mut self.keys[request.key];
        if matches!(key, Key::Running { .. }) {
            return;
        }
        let (app, proxy) = &self.instances[request.instance];
        proxy.refuse();
        let reply = app.send(request.call()).await;
        match key {
            Key::Done { request: first, run, copies } if copies.contains(&request.instance) => {
                is_replay_or_conflict(&reply, request, *first, *run);
            }
            _ => {
                self.runs += 1;
                reply.is(FailedOpen, self.runs);
            }
        }
        if matches!(key, Key::Free) {
            *key = Key::Done { request, run: self.runs, copies: [request.instance].into() };
        }
        heal(app, proxy).await;
    }

    /// A stored response goes to every waiter. After a failure, exactly one of them runs.
    async fn finish(&mut self, number: usize, cut_off: bool) {
        let (mut request, mut run, handler, hung_up, waiters) = match std::mem::take(&mut self.keys[number]) {
            Key::Running { request, run, handler, hung_up, waiters } => {
                (request, run, handler, hung_up, waiters)
            }
            other => return self.keys[number] = other,
        };
        let (app, proxy) = &self.instances[request.instance];
        if cut_off && (request.is_stored() || waiters.is_empty()) {
            proxy.refuse();
        }
        match handler.finish().0.await {
            Ok(reply) => reply.is(Ran, run),
            Err(_) => assert!(hung_up || request.status == 0),
        }
        app.catch_up().await;
        heal(app, proxy).await;
        eventually(async || app.look_up(&key(number)).await.state != RecordState::InFlight).await;

        let mut copies: HashSet<_> = waiters.iter().map(|(instance, _)| *instance).collect();
        if request.is_stored() {
            copies.insert(request.instance);
        } else if waiters.is_empty() {
            return;
        } else {
            self.runs += 1;
            (request, run) = (request.succeeding(), self.runs);
        }
        for (_, waiter) in waiters {
            let reply = waiter.await;
            assert_eq!((reply.status, reply.text()), (request.status, format!("run {run}").as_str()));
        }
        self.keys[number] = Key::Done { request, run, copies };
    }
}

async fn heal(app: &Instance, proxy: &Proxy) {
    proxy.heal();
    app.catch_up().await;
    app.connected().await;
    eventually(async || app.dedup.drain(Duration::ZERO).await.err().is_none_or(|left| left.unsaved == 0))
        .await;
}

async fn run(schedule: Vec<Step>) {
    let fleet = Fleet::start().await;
    let mut world = World { fleet, instances: vec![], keys: Default::default(), runs: 0 };
    for _ in 0..INSTANCES {
        world.instances.push(world.fleet.proxied(patient()).await);
    }
    let endings = (0..KEYS).map(|key| Step::Finish { key, cut_off: false });
    let last_words = (0..KEYS * INSTANCES).map(|index| (index % INSTANCES, index / INSTANCES));
    let last_words =
        last_words.map(|(instance, key)| Step::Send(Request { instance, key, body: false, status: 201 }));
    for step in schedule.into_iter().chain(endings.clone()).chain(last_words).chain(endings) {
        world.take(step).await;
    }
    let keyspace: String = world.fleet.redis.query(&["INFO", "keyspace"]).await;
    assert!(keyspace.contains(&format!("keys={KEYS},expires={KEYS}")), "{keyspace}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2027),
        max_shrink_time: 30_000,
        failure_persistence: None,
        ..ProptestConfig::with_cases(16)
    })]

    #[test]
    fn every_schedule_agrees_with_the_model(schedule in prop::collection::vec(steps(), 30..70)) {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(run(schedule));
    }
}
