//! Intents about one thing go out in order, and one can wait on another.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solveonce::client::RequestState::{Completed, Failed, Pending};
use solveonce::client::{Intent, Storage, StorageStrategy, Wait};

use crate::support::{Device, Fault, error, order, pass};

fn in_cart(item: &str) -> Intent {
    order(item).about("cart")
}

/// The items whose orders ran, in the order in which they did.
fn ran(device: &Device) -> Vec<String> {
    let item = |body: &String| body.split('"').nth(3).unwrap().to_owned();
    device.network.api(|api| api.orders.iter().map(item).collect())
}

#[tokio::test(start_paused = true)]
async fn a_later_intent_waits_for_an_earlier_one_about_the_same_thing_only() {
    let device = Device::new();
    device.network.plan([Fault::LoseRequest]);
    let tab = device.open();
    let [_, jam, ..] = [in_cart("tea"), in_cart("jam"), order("ink").about("desk"), order("map")]
        .map(|intent| tab.tracker.submit(intent).unwrap());
    pass(0).await;
    assert_eq!(tab.standing(&jam), (Pending, Some(Wait::Turn)));
    assert_eq!(ran(&device), ["ink", "map"]);
    pass(5).await;
    assert_eq!(ran(&device), ["ink", "map", "tea", "jam"]);
}

#[tokio::test(start_paused = true)]
async fn the_order_survives_a_reload_and_a_clock_that_is_set_back() {
    let device = Device::new();
    device.network.set_offline(true);
    let tab = device.open();
    for item in ["tea", "jam", "ink"] {
        tab.tracker.submit(in_cart(item)).unwrap();
        device.clock.jump(-3600);
    }
    pass(1).await;
    device.network.set_offline(false);
    let _tab = device.reload(tab);
    pass(1).await;
    assert_eq!(ran(&device), ["tea", "jam", "ink"]);
}

#[tokio::test(start_paused = true)]
async fn going_back_to_an_earlier_choice_is_a_new_intent_but_a_double_click_is_not() {
    let device = Device::new();
    let tab = device.open();
    for item in ["tea", "jam", "tea", "tea"] {
        tab.tracker.submit(in_cart(item)).unwrap();
    }
    pass(1).await;
    assert_eq!(ran(&device), ["tea", "jam", "tea"]);
}

#[tokio::test(start_paused = true)]
async fn a_refusal_or_a_cancellation_lets_the_next_one_go() {
    let device = Device::new();
    let tab = device.open();
    let [_, jam, _] = ["unicorn", "jam", "tea"].map(|item| tab.tracker.submit(in_cart(item)).unwrap());
    tab.tracker.cancel(&jam.key).unwrap();
    pass(1).await;
    assert_eq!(ran(&device), ["tea"]);
}

#[tokio::test(start_paused = true)]
async fn a_tab_sends_what_a_closed_tab_left_ahead_of_its_own() {
    let device = Device::new();
    let [closing, staying] = [device.open(), device.open()];
    closing.tracker.submit(in_cart("tea")).unwrap();
    drop(closing);
    staying.tracker.submit(in_cart("jam")).unwrap();
    pass(1).await;
    assert_eq!(ran(&device), ["tea", "jam"]);
}

#[tokio::test(start_paused = true)]
async fn waiting_behind_an_intent_is_no_consent_to_it() {
    let device = Device::new();
    let tab = device.open();
    let tea = tab.tracker.submit(Intent { asks_later: true, ..in_cart("tea") }).unwrap();
    let tab = device.reload(tab);
    tab.tracker.submit(in_cart("jam")).unwrap();
    pass(60).await;
    assert!(ran(&device).is_empty());
    tab.tracker.resume(&tea.key);
    pass(1).await;
    assert_eq!(ran(&device), ["tea", "jam"]);
}

#[tokio::test(start_paused = true)]
async fn an_intent_is_sent_only_if_its_prerequisite_took_effect() {
    let device = Device::new();
    device.network.plan([Fault::LoseRequest]);
    let tab = device.open();
    let [tea, unicorn] = ["tea", "unicorn"].map(|item| tab.tracker.submit(order(item)).unwrap());
    let milk = tab.tracker.submit(order("milk").after(tea.key)).unwrap();
    let saddle = tab.tracker.submit(order("saddle").after(unicorn.key)).unwrap();
    let stirrups = tab.tracker.submit(order("stirrups").after(saddle.key.clone())).unwrap();
    pass(5).await;
    assert_eq!(ran(&device), ["tea", "milk"]);
    assert_eq!(tab.standing(&milk).0, Completed);
    for record in [saddle, stirrups] {
        let record = tab.tracker.get(&record.key).unwrap();
        assert_eq!(record.state, Failed);
        assert_eq!(record.outcome.error.unwrap().code, "prerequisite_failed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_prerequisite_is_kept_for_as_long_as_something_waits_on_it() {
    let device = Device::new();
    let tab = device.open();
    let tea = tab.tracker.submit(order("tea")).unwrap();
    pass(1).await;
    tab.tracker.submit(order("milk").stored(StorageStrategy::Memory).after(tea.key.clone())).unwrap();
    drop(tab);
    device.clock.jump(24 * 3600);

    let tab = device.open();
    pass(1).await;
    assert_eq!(ran(&device), ["tea", "milk"]);
    tab.tracker.clean_up();
    assert_eq!(device.local.get(&format!("request:{}", tea.key)), None);
}

fn fault() -> impl Strategy<Value = Fault> {
    prop::sample::select(vec![
        Fault::None,
        Fault::LoseRequest,
        Fault::LoseResponse,
        Fault::Hang,
        Fault::Delay(2),
        Fault::Answer(error(503, "down", "Down.")),
    ])
}

/// Each click names its tab, whether that tab then reloads, and the seconds until the next click.
async fn click_through(faults: Vec<Fault>, clicks: Vec<(usize, bool, u64)>) {
    let device = Device::new();
    device.network.plan(faults);
    let mut tabs = vec![device.open(), device.open()];
    let items: Vec<_> = (0..clicks.len()).map(|number| number.to_string()).collect();
    for (item, (index, reloads, seconds)) in items.iter().zip(clicks) {
        tabs[index].tracker.submit(in_cart(item)).unwrap();
        pass(seconds).await;
        if reloads {
            let tab = device.reload(tabs.remove(index));
            tabs.insert(index, tab);
        }
    }
    device.network.plan([]);
    tabs[0].tracker.recover();
    pass(60).await;
    assert_eq!(ran(&device), items);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn no_mix_of_faults_tabs_and_reloads_changes_the_order(
        faults in prop::collection::vec(fault(), 0..12),
        clicks in prop::collection::vec((0..2_usize, any::<bool>(), 0..4_u64), 1..8),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?;
        runtime.block_on(click_through(faults, clicks));
    }
}
