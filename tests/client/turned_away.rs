//! Answers from the API that are neither a success nor a refusal for good.

use std::iter::repeat_n;

use solveonce::client::RequestState::{Completed, Failed, Unknown};
use solveonce::client::{Outcome, TrackerError, Wait};

use crate::delivery::ordering;
use crate::support::{Fault, error, pass, with_header};

fn closed(status: u16) -> Fault {
    Fault::Answer(error(status, "closed", "The shop is closed."))
}

#[tokio::test(start_paused = true)]
async fn it_waits_with_the_apis_reason_and_completes_once_it_is_allowed() {
    for status in [403, 405, 410] {
        let (device, tab, record) = ordering(repeat_n(closed(status), 5));
        pass(1).await;
        assert_eq!(tab.standing(&record), (Unknown, Some(Wait::Permission)));
        assert_eq!(tab.tracker.get(&record.key).unwrap().objection.unwrap().message, "The shop is closed.");
        let settled = tab.tracker.settled(&record.key).await.unwrap();
        assert_eq!((settled.state, settled.objection, device.network.orders()), (Completed, None, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn it_can_be_given_up_during_the_retries_or_after_them() {
    for seconds in [1, 400] {
        let (device, tab, record) = ordering(repeat_n(closed(403), 100));
        pass(seconds).await;
        let given_up = tab.tracker.give_up(&record.key).unwrap();
        assert_eq!((given_up.state, given_up.outcome.error.unwrap().code.as_str()), (Failed, "given_up"));
        device.network.plan([]);
        let _tabs = [tab, device.open()];
        pass(60).await;
        assert_eq!(device.network.orders(), 0);
    }
}

fn limited() -> Fault {
    Fault::Answer(with_header(error(429, "daily_limit", "Enough for today."), "retry-after", "3600"))
}

#[tokio::test(start_paused = true)]
async fn a_limit_that_outlasts_every_retry_is_explained_and_loses_nothing() {
    let (device, tab, record) = ordering(repeat_n(limited(), 100));
    for (seconds, wait) in [(1, Wait::Answer), (320, Wait::Recovery)] {
        pass(seconds).await;
        assert_eq!(tab.standing(&record), (Unknown, Some(wait)));
        assert_eq!(tab.tracker.get(&record.key).unwrap().objection.unwrap().code, "daily_limit");
    }
    assert_eq!(device.network.pauses()[0], 30_000);

    device.network.plan([]);
    let tab = device.reload(tab);
    pass(1).await;
    assert_eq!((tab.standing(&record).0, device.network.orders()), (Completed, 1));
}

#[tokio::test(start_paused = true)]
async fn a_request_that_meets_a_limit_can_be_given_up() {
    let (_device, tab, record) = ordering([limited()]);
    pass(1).await;
    assert_eq!(tab.tracker.give_up(&record.key).unwrap().state, Failed);
}

#[tokio::test(start_paused = true)]
async fn what_merely_has_no_answer_cannot_be_given_up() {
    let (_device, tab, record) = ordering(repeat_n(Fault::LoseResponse, 100));
    pass(400).await;
    assert_eq!(tab.tracker.give_up(&record.key), Err(TrackerError::NotTurnedAway));
}

#[tokio::test(start_paused = true)]
async fn a_response_that_was_too_large_to_keep_completes_it() {
    let no_look_up = Fault::Answer(error(404, "not_found", "No such route."));
    let gone = Fault::Answer(error(410, "response_gone", "It ran."));
    let (_device, tab, record) = ordering([Fault::LoseResponse, no_look_up, gone]);
    let settled = tab.tracker.settled(&record.key).await.unwrap();
    assert_eq!((settled.state, settled.outcome), (Completed, Outcome::default()));
}
