//! Where records are kept, for how long, and for whom.

use std::time::Duration;

use solveonce::client::RequestState::{Completed, Failed, InFlight, Pending, Unknown};
use solveonce::client::StorageStrategy::{Local, Memory, Session};
use solveonce::client::{Intent, Storage};

use crate::records::record_in;
use crate::support::{Device, Fault, order, pass};

#[tokio::test(start_paused = true)]
async fn each_strategy_lasts_as_long_as_it_says_and_session_is_the_default() {
    for (strategy, after_reload, in_another_tab) in
        [(Some(Memory), 0, 0), (Some(Session), 1, 0), (None, 1, 0), (Some(Local), 1, 1)]
    {
        let device = Device::new();
        let tab = device.open();
        tab.tracker.submit(Intent { storage: strategy, ..order("tea") }).unwrap();
        assert_eq!(tab.tracker.records().len(), 1);
        assert_eq!(device.reload(tab).tracker.records().len(), after_reload);
        assert_eq!(device.open().tracker.records().len(), in_another_tab);
    }
}

#[tokio::test(start_paused = true)]
async fn in_flight_loads_as_unknown() {
    let device = Device::new();
    let tab = device.open();
    let key = record_in(&tab.tracker, InFlight);
    assert_eq!(device.reload(tab).tracker.get(&key).unwrap().state, Unknown);
}

#[tokio::test(start_paused = true)]
async fn only_settled_records_expire() {
    let mut device = Device::new();
    device.options.ttl = Duration::from_secs(60);
    let tab = device.open();
    let keys = [Pending, InFlight, Unknown, Completed, Failed].map(|state| record_in(&tab.tracker, state));
    pass(59).await;
    assert_eq!(tab.tracker.clean_up(), 0);
    pass(2).await;
    assert_eq!(keys.map(|key| tab.tracker.get(&key).is_some()), [true, true, true, false, false]);
    assert_eq!(tab.tracker.clean_up(), 2);
    assert_eq!(device.local.names().len(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_prefix_keeps_trackers_apart() {
    let mut device = Device::new();
    device.options.key_prefix = "shop".into();
    let key = record_in(&device.open().tracker, Completed);
    assert_eq!(device.local.names(), [format!("shop:{key}")]);
    device.options.key_prefix = "sho".into();
    assert!(device.open().tracker.records().is_empty());
}

#[tokio::test(start_paused = true)]
async fn tabs_keep_each_others_records_and_hear_of_changes() {
    let device = Device::new();
    let tabs = [device.open(), device.open()];
    let keys = [0, 1, 0, 1].map(|index| record_in(&tabs[index].tracker, Completed));
    assert!(tabs.iter().all(|tab| tab.tracker.records().len() == 4));

    let heard = tabs[1].trace().changes.len();
    tabs[1].tracker.storage_changed("theme");
    tabs[1].tracker.storage_changed(&format!("request:{}", keys[0]));
    assert_eq!(tabs[1].trace().changes[heard..], [(Completed, None)]);
}

#[tokio::test(start_paused = true)]
async fn a_corrupt_record_costs_no_other() {
    let device = Device::new();
    record_in(&device.open().tracker, Pending);
    device.local.set("request:order_1_torn", r#"{"key":"ord"#).unwrap();
    device.local.set("request:order_1_newer", r#"{"format":2}"#).unwrap();
    device.local.set("theme", "not ours").unwrap();

    let _tab = device.open();
    pass(1).await;
    assert_eq!(device.network.orders(), 1);
    let kept = ["request:order_1_torn", "request:order_1_newer", "theme"]
        .map(|name| device.local.get(name).is_some());
    assert_eq!(kept, [false, true, true]);
}

#[tokio::test(start_paused = true)]
async fn full_storage_falls_back_to_memory() {
    let device = Device::new();
    device.local.fill();
    device.network.plan([Fault::LoseResponse]);
    let tab = device.open();
    let record = tab.tracker.submit(order("tea")).unwrap();
    assert_eq!(record.kept_in, Memory);
    assert_eq!(tab.tracker.submit(order("tea")).unwrap().key, record.key);
    pass(5).await;
    assert_eq!((tab.standing(&record).0, device.network.orders()), (Completed, 1));
}

#[tokio::test(start_paused = true)]
async fn storage_that_fills_up_later_never_calls_a_sent_request_unsent() {
    let device = Device::new();
    device.network.plan([Fault::Hang]);
    let tab = device.open();
    let record = tab.tracker.submit(order("tea")).unwrap();
    device.local.fill();
    pass(1).await;
    let tab = device.reload(tab);
    assert_eq!(tab.standing(&record).0, Unknown);

    pass(1).await;
    assert_eq!(tab.standing(&record).0, Completed);
    assert!(device.reload(tab).tracker.unsettled().is_empty());
}
