//! The tracker's steps: keys, registration, the duplicate check and the five states.

use solveonce::client::RequestState::{self, Completed, Failed, InFlight, Pending, Unknown};
use solveonce::client::{DuplicateReason, Intent, KeyParams, Method, Outcome, Tracker, TrackerError};
use solveonce::protocol::IdempotencyKey;

use crate::support::{Device, order, pass};

const STATES: [RequestState; 5] = [Pending, InFlight, Completed, Failed, Unknown];

/// Registers a request and walks it to `state`.
pub fn record_in(tracker: &Tracker, state: RequestState) -> IdempotencyKey {
    let key = tracker.generate_key(KeyParams { operation: "order", ..KeyParams::default() }).unwrap();
    assert_eq!(tracker.register(key.clone(), order(key.as_str())).unwrap().state, Pending);
    for step in [InFlight, state] {
        if tracker.get(&key).unwrap().state != state {
            tracker.update_state(&key, step, Outcome::default()).unwrap();
        }
    }
    key
}

#[tokio::test(start_paused = true)]
async fn a_key_is_operation_timestamp_and_random_id() {
    let tab = Device::new().open();
    let key = |params| tab.tracker.generate_key(params).unwrap().to_string();
    let params = KeyParams { operation: "pay_bill", ..KeyParams::default() };
    assert!(key(params).starts_with(&format!("pay_bill_{}_", Device::START_MS)));
    assert_ne!(key(params), key(params));

    let params = KeyParams { user_context: Some("Zoë <zoe@example.org>"), timestamp: Some(42), ..params };
    assert!(key(params).starts_with("pay_bill_42_") && !key(params).contains("zoe"));
    assert_eq!(key(params).split('-').next(), key(params).split('-').next());
}

#[tokio::test(start_paused = true)]
async fn an_operation_that_fits_no_key_is_refused() {
    let tab = Device::new().open();
    for operation in ["", "two words", &"a".repeat(300)] {
        let result = tab.tracker.submit(Intent::new(operation, Method::POST, "/x"));
        assert!(matches!(result, Err(TrackerError::Key(_))));
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_listed_transitions_are_allowed() {
    let tab = Device::new().open();
    for (from, allowed) in [
        (Pending, &[InFlight, Failed][..]),
        (InFlight, &[Completed, Failed, Unknown]),
        (Unknown, &[Completed, Failed]),
        (Completed, &[]),
        (Failed, &[]),
    ] {
        for to in STATES {
            let key = record_in(&tab.tracker, from);
            let result = tab.tracker.update_state(&key, to, Outcome::default()).map(|record| record.state);
            assert_eq!(
                result,
                if allowed.contains(&to) { Ok(to) } else { Err(TrackerError::Transition { from, to }) }
            );
            assert_eq!(tab.tracker.get(&key).unwrap().state, result.unwrap_or(from));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_in_use_is_a_duplicate_with_a_reason() {
    use DuplicateReason::{InProgress, OutcomeUnknown, Settled};
    let tab = Device::new().open();
    for (state, reason) in STATES.into_iter().zip([InProgress, InProgress, Settled, Settled, OutcomeUnknown])
    {
        let key = record_in(&tab.tracker, state);
        let duplicate = tab.tracker.check_duplicate(&key).unwrap();
        assert_eq!((duplicate.reason, duplicate.existing.state), (reason, state));
        assert_eq!(tab.tracker.register(key, order("other")), Err(TrackerError::Duplicate));
    }
    let unused = "order_1_a".parse().unwrap();
    assert_eq!(tab.tracker.check_duplicate(&unused), None);
    assert_eq!(tab.tracker.update_state(&unused, InFlight, Outcome::default()), Err(TrackerError::NotFound));
}

#[tokio::test(start_paused = true)]
async fn only_what_was_never_sent_can_be_cancelled() {
    let tab = Device::new().open();
    let cancelled = tab.tracker.cancel(&record_in(&tab.tracker, Pending)).unwrap();
    assert_eq!((cancelled.state, cancelled.outcome.error.unwrap().code.as_str()), (Failed, "cancelled"));
    for state in [InFlight, Unknown, Completed] {
        assert_eq!(tab.tracker.cancel(&record_in(&tab.tracker, state)), Err(TrackerError::AlreadySent));
    }
}

#[tokio::test(start_paused = true)]
async fn records_come_oldest_first_with_their_context() {
    let tab = Device::new().open();
    for operation in ["c", "a", "b"] {
        let intent =
            Intent { context: Some(operation.into()), ..Intent::new(operation, Method::PUT, operation) };
        tab.tracker.submit(intent).unwrap();
        pass(1).await;
    }
    let contexts: Vec<_> =
        tab.tracker.records().into_iter().filter_map(|record| record.intent.context).collect();
    assert_eq!(contexts, ["c", "a", "b"]);
}
