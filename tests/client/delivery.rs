//! A submitted request takes effect once, and its record says so.

use std::iter::repeat_n;

use solveonce::client::RequestState::{Completed, Failed, InFlight, Pending, Unknown};
use solveonce::client::{Intent, Receipt, Record, Response, RetryPolicy, Wait};

use crate::records::record_in;
use crate::support::{Device, Fault, Tab, error, order, pass, with_header};

const ORDERS: &str = "/api/orders";

pub fn ordering(faults: impl IntoIterator<Item = Fault>) -> (Device, Tab, Record) {
    let device = Device::new();
    device.network.plan(faults);
    let tab = device.open();
    let record = tab.tracker.submit(order("tea")).unwrap();
    (device, tab, record)
}

#[tokio::test(start_paused = true)]
async fn a_request_goes_out_with_its_key_and_user_and_ends_with_a_receipt() {
    let (device, tab, record) = ordering([]);
    let settled = tab.tracker.settled(&record.key).await.unwrap();
    assert_eq!(settled.outcome.receipt, Some(Receipt { id: "r1".into(), sequence: 1 }));
    assert_eq!(tab.trace().changes, [(Pending, None), (InFlight, None), (Completed, None)]);
    let [request] = &device.network.sent()[..] else { panic!() };
    assert_eq!(request.headers.get("idempotency-key"), Some(record.key.as_str()));
    assert_eq!(request.headers.get("x-expected-user"), Some("ada"));
    assert_eq!(request.headers.get("x-background"), None);
}

#[tokio::test(start_paused = true)]
async fn a_double_click_is_one_request_but_a_later_or_different_one_is_another() {
    let (device, tab, record) = ordering([Fault::Delay(3)]);
    pass(1).await;
    assert_eq!(tab.tracker.submit(order("tea")).unwrap().key, record.key);
    assert_ne!(tab.tracker.submit(order("jam")).unwrap().key, record.key);
    pass(5).await;
    assert_eq!(device.network.sent().len(), 2);
    assert_ne!(tab.tracker.submit(order("tea")).unwrap().key, record.key);
}

#[tokio::test(start_paused = true)]
async fn a_lost_response_is_recovered_by_asking() {
    for fault in [Fault::LoseResponse, Fault::Hang] {
        let (device, tab, record) = ordering([fault]);
        assert!(tab.tracker.settled(&record.key).await.unwrap().outcome.receipt.is_some());
        assert_eq!(device.network.sent_to(ORDERS).len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_request_is_sent_again_unchanged_and_stays_unknown_meanwhile() {
    let (device, tab, record) = ordering([Fault::LoseRequest]);
    pass(5).await;
    let [first, second] = &device.network.sent_to(ORDERS)[..] else { panic!() };
    assert_eq!(
        (&second.body, second.headers.get("idempotency-key")),
        (&first.body, Some(record.key.as_str()))
    );
    assert_eq!(second.headers.get("x-background"), Some("1"));
    let mut states: Vec<_> = tab.trace().changes.into_iter().map(|(state, _)| state).collect();
    states.dedup();
    assert_eq!(states, [Pending, InFlight, Unknown, Completed]);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_is_still_running_is_not_sent_again() {
    let running = Fault::Answer(Response::new(200, r#"{"state":"in_flight"}"#));
    let (device, tab, record) = ordering([Fault::LoseResponse, running.clone(), running]);
    assert_eq!(tab.tracker.settled(&record.key).await.unwrap().state, Completed);
    assert_eq!(device.network.sent_to(ORDERS).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_cannot_look_keys_up_is_sent_the_request_again() {
    for status in [404, 503] {
        let (device, tab, record) =
            ordering([Fault::LoseResponse, Fault::Answer(error(status, "no", "No."))]);
        assert_eq!(tab.tracker.settled(&record.key).await.unwrap().state, Completed);
        assert_eq!((device.network.sent_to(ORDERS).len(), device.network.orders()), (2, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn the_apis_refusal_fails_it_also_when_it_is_recovered() {
    for status in [400, 404, 409, 413, 422] {
        let (device, tab, record) = ordering([Fault::Answer(error(status, "no", "No."))]);
        pass(60).await;
        assert_eq!((tab.standing(&record).0, device.network.sent().len()), (Failed, 1));
    }
    let device = Device::new();
    device.network.plan([Fault::LoseResponse]);
    let tab = device.open();
    let key = tab.tracker.submit(order("unicorn")).unwrap().key;
    assert_eq!(tab.tracker.settled(&key).await.unwrap().outcome.error.unwrap().code, "out_of_stock");
}

#[tokio::test(start_paused = true)]
async fn no_other_answer_settles_it() {
    let page = |status| Response::new(status, "<h1>Guest Wi-Fi</h1>");
    let others = [200, 400, 403, 404, 410, 413].into_iter().flat_map(|status| {
        let json = error(status, "proxy", "From the proxy.");
        let own_id = with_header(json.clone(), "x-request-id", "the-proxys-own");
        [
            Fault::Intercept(page(status)),
            Fault::Answer(page(status)),
            Fault::Intercept(json),
            Fault::Intercept(own_id),
        ]
    });
    let passing = [408, 429, 500, 503].map(|status| Fault::Answer(error(status, "later", "Later.")));
    let gateway = Fault::Intercept(error(401, "proxy", "Unauthorized"));
    for fault in others.chain(passing).chain([gateway]) {
        let (device, tab, record) = ordering(repeat_n(fault.clone(), 5));
        pass(1).await;
        assert_eq!(tab.standing(&record), (Unknown, Some(Wait::Answer)), "{fault:?}");
        assert_eq!(tab.tracker.settled(&record.key).await.unwrap().state, Completed);
        assert_eq!(device.network.orders(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_resend_waits_as_long_as_the_server_asks() {
    let busy = with_header(error(503, "in_flight", "Running."), "retry-after", "9");
    let (device, tab, record) = ordering([Fault::Answer(busy)]);
    tab.tracker.settled(&record.key).await;
    assert_eq!(device.network.pauses()[0], 9000);
}

#[tokio::test(start_paused = true)]
async fn when_retries_run_out_it_stays_unknown_until_the_next_recovery() {
    let (device, tab, record) = ordering(repeat_n(Fault::LoseRequest, 11));
    pass(400).await;
    assert_eq!(tab.standing(&record), (Unknown, Some(Wait::Recovery)));
    assert_eq!(device.network.sent().len(), 11);
    tab.tracker.recover();
    pass(1).await;
    assert_eq!(tab.standing(&record), (Completed, None));
}

#[tokio::test(start_paused = true)]
async fn one_request_can_be_recovered_and_awaited() {
    let device = Device::new();
    let tab = device.open();
    let key = record_in(&tab.tracker, Unknown);
    let once = RetryPolicy { retries: 0, ..RetryPolicy::default() };
    device.network.plan([Fault::LoseRequest]);
    for state in [Unknown, Completed, Completed] {
        assert_eq!(tab.tracker.recover_request(&key, once).await.unwrap().state, state);
    }
}

#[tokio::test(start_paused = true)]
async fn offline_it_waits_unsent_and_goes_as_soon_as_there_is_a_connection() {
    let (device, tab, record) = ordering([]);
    device.network.set_offline(true);
    pass(40).await;
    assert_eq!(tab.standing(&record), (Pending, Some(Wait::Connection)));
    assert!(device.network.sent_to(ORDERS).is_empty());
    device.network.set_offline(false);
    tab.tracker.recover();
    pass(1).await;
    assert_eq!(tab.standing(&record).0, Completed);
}

#[tokio::test(start_paused = true)]
async fn a_device_that_only_seems_offline_still_reaches_its_server() {
    let (device, tab, record) = ordering([]);
    device.network.set_link(false, true);
    pass(1).await;
    assert_eq!(tab.standing(&record).0, Completed);
}

#[tokio::test(start_paused = true)]
async fn what_another_tab_cancels_is_never_sent() {
    let (device, _tab, record) = ordering([Fault::Delay(3)]);
    device.network.set_link(false, true);
    pass(1).await;
    device.open().tracker.cancel(&record.key).unwrap();
    pass(60).await;
    assert!(device.network.sent_to(ORDERS).is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_later_visit_asks_only_about_what_was_never_sent() {
    let device = Device::new();
    let tab = device.open();
    let careful = |item| tab.tracker.submit(Intent { asks_later: true, ..order(item) }).unwrap();
    device.network.set_link(true, false);
    let sent = careful("tea");
    pass(1).await;
    device.network.set_offline(true);
    let unsent = careful("jam");
    pass(1).await;

    device.network.set_offline(false);
    let tab = device.reload(tab);
    pass(60).await;
    assert_eq!(
        [tab.standing(&sent), tab.standing(&unsent)],
        [(Completed, None), (Pending, Some(Wait::Consent))]
    );
    tab.tracker.resume(&unsent.key);
    pass(1).await;
    assert_eq!((tab.standing(&unsent).0, device.network.orders()), (Completed, 2));
}

#[tokio::test(start_paused = true)]
async fn work_outlives_its_session_and_belongs_to_its_user() {
    let (device, tab, record) = ordering([]);
    device.network.api(|api| api.is_revoked = true);
    pass(1).await;
    let later = tab.tracker.submit(order("jam")).unwrap();
    pass(1).await;
    assert_eq!(tab.standing(&record), (Unknown, Some(Wait::SignIn)));
    assert_eq!(tab.standing(&later), (Pending, Some(Wait::SignIn)));

    device.network.api(|api| api.sign_in("grace"));
    let tab = device.reload(tab);
    pass(60).await;
    assert_eq!(
        (tab.tracker.records(), tab.tracker.get(&record.key), device.network.orders()),
        (vec![], None, 0)
    );

    device.network.api(|api| api.sign_in("ada"));
    let tab = device.reload(tab);
    pass(1).await;
    assert_eq!((tab.tracker.unsettled(), device.network.orders()), (vec![], 2));
}

#[tokio::test(start_paused = true)]
async fn a_request_that_meets_another_users_cookies_waits() {
    let (device, tab, record) = ordering([]);
    device.network.api(|api| api.sign_in("grace"));
    pass(60).await;
    assert_eq!((tab.standing(&record), device.network.orders()), ((Unknown, Some(Wait::SignIn)), 0));
    assert_eq!(tab.trace().loads, ["/orders?page=2"]);
}
