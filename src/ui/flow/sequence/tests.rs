use super::*;

fn sent(purpose: Purpose, id: &str) -> Event {
    let line = if purpose == Purpose::Write { "POST" } else { "GET" }.into();
    Event::Sent(Attempt { purpose, id: id.into(), line, key: None, is_tracked: true })
}

fn by_layer(id: &str, status: u16, verdict: &str) -> Event {
    let (id, status, verdict) = (id.into(), Some(status), verdict.into());
    Event::Answered(Reply { id, status, verdict, layer_ms: Some("1".into()), ..Reply::default() })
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
        drawn([a, b, by_layer("b", 200, "waited"), by_layer("a", 200, "ran")]),
        "2 POST, 1 lock the key, 1 run, 1 response, 1 store the response, 1 200 ran, \
         1 held for the first, 1 200 waited"
    );
}

#[test]
fn a_failure_is_not_drawn_as_stored() {
    assert!(drawn([sent(Purpose::Write, "a"), by_layer("a", 503, "ran")]).contains("free the key"));
}

#[test]
fn no_run_is_drawn_without_the_servers_word() {
    let events = [sent(Purpose::Write, "a"), sent(Purpose::LookUp, "b"), by_layer("b", 200, "no record")];
    assert_eq!(drawn(events), "1 POST, 1 GET, 1 nothing, 1 200 no record");
}

#[test]
fn another_tabs_action_says_why_it_has_no_arrows() {
    let states = ["PENDING", "UNKNOWN", "COMPLETED"].map(|name| Event::State(name.into()));
    assert_eq!(
        drawn(states),
        "1 PENDING, 1 Sent by another tab, or on an earlier visit, 1 UNKNOWN, 1 COMPLETED"
    );
}
