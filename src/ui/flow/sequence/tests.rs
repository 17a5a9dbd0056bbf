use super::*;

fn sent(purpose: Purpose, id: &str) -> Event {
    let line = if purpose == Purpose::Write { "POST" } else { "GET" }.into();
    Event::Sent(Attempt { purpose, id: id.into(), line, key: None, is_tracked: true })
}

fn by_layer(id: &str, status: u16, outcome: LayerOutcome) -> Event {
    let reply = Reply::new(id.into(), Answer::Layer(outcome));
    Event::Answered(Reply { status: Some(status), layer_ms: Some("1".into()), ..reply })
}

fn drawn<const N: usize>(events: [Event; N]) -> String {
    let steps = events.into_iter().map(|event| Step { at: 0, event }).collect();
    let rows = rows(&Action { steps, ..Action::default() });
    rows.iter().map(|row| format!("{} {}", row.copies, row.label)).collect::<Vec<_>>().join(", ")
}

#[test]
fn what_ran_is_drawn_before_a_duplicate_that_overtook_it() {
    let [a, b] = ["a", "b"].map(|id| sent(Purpose::Write, id));
    assert_eq!(
        drawn([a, b, by_layer("b", 200, LayerOutcome::Waited), by_layer("a", 200, LayerOutcome::Ran)]),
        "2 POST, 1 lock the key, 1 run, 1 response, 1 store the response, 1 200 ran, \
         1 held for the first, 1 200 waited"
    );
}

#[test]
fn a_failure_is_not_drawn_as_stored() {
    assert!(
        drawn([sent(Purpose::Write, "a"), by_layer("a", 503, LayerOutcome::Ran)]).contains("free the key")
    );
}

#[test]
fn no_run_is_drawn_unless_the_server_reports_one() {
    let nothing = Reply { status: Some(200), ..Reply::new("b".into(), Answer::Found(RecordState::Unknown)) };
    let events = [sent(Purpose::Write, "a"), sent(Purpose::LookUp, "b"), Event::Answered(nothing)];
    assert_eq!(drawn(events), "1 POST, 1 GET, 1 nothing, 1 200 no record");
}

#[test]
fn another_tabs_action_says_why_it_has_no_arrows() {
    let states = [RequestState::Pending, RequestState::Unknown, RequestState::Completed]
        .map(|state| Event::State { key: String::new(), state });
    assert_eq!(
        drawn(states),
        "1 PENDING, 1 Sent by another tab, or on an earlier visit, 1 UNKNOWN, 1 COMPLETED"
    );
}
