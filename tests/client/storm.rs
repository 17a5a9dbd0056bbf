//! Random schedules of clicks, faults and reloads in two tabs.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solveonce::client::{RequestState, Response};

use crate::support::{Device, Fault, error, order, pass};

#[derive(Debug, Clone)]
enum Step {
    Click { tab: usize, item: u8 },
    Reload(usize),
    Plan(Vec<Fault>),
    Offline(bool),
    ExpireToken,
    Wait(u64),
}

fn step() -> impl Strategy<Value = Step> {
    let fault = prop::sample::select(vec![
        Fault::None,
        Fault::LoseRequest,
        Fault::LoseResponse,
        Fault::Hang,
        Fault::Delay(2),
        Fault::Intercept(Response::new(200, "<html>")),
        Fault::Intercept(error(404, "proxy", "No route.")),
        Fault::Answer(error(503, "down", "Down.")),
    ]);
    prop_oneof![
        3 => (0..2_usize, 0..3_u8).prop_map(|(tab, item)| Step::Click { tab, item }),
        1 => (0..2_usize).prop_map(Step::Reload),
        2 => prop::collection::vec(fault, 1..5).prop_map(Step::Plan),
        1 => any::<bool>().prop_map(Step::Offline),
        1 => Just(Step::ExpireToken),
        3 => prop_oneof![0..30_u64, 0..12_000_u64].prop_map(Step::Wait),
    ]
}

async fn run(steps: Vec<Step>) {
    let device = Device::new();
    let mut tabs = vec![device.open(), device.open()];
    let mut keys = BTreeSet::new();
    let mut expiry = None;
    for step in steps {
        match step {
            Step::Click { tab, item } => {
                _ = keys.insert(tabs[tab].tracker.submit(order(&item.to_string())).unwrap().key)
            }
            Step::Reload(index) => {
                let tab = device.reload(tabs.remove(index));
                tabs.insert(index, tab);
            }
            Step::Plan(faults) => device.network.plan(faults),
            Step::Offline(offline) => device.network.set_offline(offline),
            // Once: a real token does not expire again between a refresh and its replay.
            Step::ExpireToken => {
                _ = expiry.get_or_insert_with(|| device.network.api(|api| api.is_token_expired = true))
            }
            Step::Wait(millis) => tokio::time::sleep(Duration::from_millis(millis)).await,
        }
    }
    device.network.plan([]);
    device.network.set_offline(false);
    tabs[0].tracker.recover();
    pass(60).await;

    let records = tabs[1].tracker.records();
    assert!(records.iter().all(|record| record.state == RequestState::Completed), "{records:#?}");
    let receipts: BTreeSet<_> =
        records.into_iter().map(|record| record.outcome.receipt.unwrap().sequence).collect();
    assert_eq!((receipts.len(), device.network.orders()), (keys.len(), keys.len()));
    assert!(!tabs.iter().any(|tab| tab.session.has_ended()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_intent_runs_once_and_nobody_is_signed_out(steps in prop::collection::vec(step(), 1..30)) {
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?.block_on(run(steps));
    }
}
