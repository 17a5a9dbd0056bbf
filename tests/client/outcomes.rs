//! An outcome can be kept until the user has seen it.

use solveonce::client::RequestState::{Completed, Failed};
use solveonce::client::Storage;

use crate::support::{Device, order, pass};

const DAY: i64 = 24 * 3600;

#[tokio::test(start_paused = true)]
async fn an_outcome_stays_across_visits_until_it_has_been_seen() {
    let mut device = Device::new();
    device.options.keep_unseen = true;
    let tab = device.open();
    let [tea, unicorn] = ["tea", "unicorn"].map(|item| tab.tracker.submit(order(item)).unwrap().key);
    tab.tracker.mark_seen(&tea);
    assert!(tab.tracker.unseen().is_empty(), "there is nothing to see before it has settled");
    pass(1).await;
    drop(tab);
    device.clock.jump(30 * DAY);

    let tab = device.open();
    let unseen = || tab.tracker.unseen().into_iter().map(|record| record.state).collect::<Vec<_>>();
    assert_eq!(unseen(), [Completed, Failed]);
    tab.tracker.mark_seen(&tea);
    assert_eq!(unseen(), [Failed]);
    assert_eq!(tab.trace().changes, [(Completed, None)]);

    device.clock.jump(DAY);
    assert_eq!(tab.tracker.clean_up(), 1);
    assert_eq!(device.local.names(), [format!("request:{unicorn}")]);
}

#[tokio::test(start_paused = true)]
async fn records_that_version_0_1_stored_still_load() {
    let mut device = Device::new();
    device.options.keep_unseen = true;
    for (key, state) in [("order_1_sent", "COMPLETED"), ("order_2_unsent", "PENDING")] {
        let text = format!(
            r#"{{"key":"{key}","user":"ada","intent":{{"operation":"order","method":"POST","path":"/api/orders",
            "body":"{{}}","context":null,"storage":"LOCAL","asks_later":false}},"state":"{state}",
            "outcome":{{"status":null,"body":null,"receipt":null,"error":null}},
            "created_at":{now},"updated_at":{now}}}  "#,
            now = Device::START_MS
        );
        device.local.set(&format!("request:{key}"), &text).unwrap();
    }
    let tab = device.open();
    pass(1).await;
    assert_eq!((tab.tracker.records().len(), device.network.orders()), (2, 1));
    let unseen: Vec<_> = tab.tracker.unseen().into_iter().map(|record| record.key.to_string()).collect();
    assert_eq!(unseen, ["order_2_unsent"]);
}
