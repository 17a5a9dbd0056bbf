//! The event stream: who hears of what, and when a stream ends.

use crate::support::*;

/// An open event stream.
struct Events {
    response: reqwest::Response,
    unread: String,
}

impl Events {
    async fn open(player: &Player, query: &str) -> Self {
        let call = player.get(&format!("/api/events{query}")).header("accept-encoding", "gzip");
        let response = call.open().await.unwrap();
        assert_eq!(response.status(), 200);
        Self { response, unread: String::new() }
    }

    /// The next topic, or `None` once the stream has ended.
    async fn next(&mut self) -> Option<String> {
        loop {
            while let Some((event, rest)) = self.unread.split_once("\n\n") {
                let topic = event.strip_prefix("data: ").map(str::to_owned);
                self.unread = rest.to_owned();
                if topic.is_some() {
                    return topic;
                }
            }
            let chunk = self.response.chunk().await.expect("the stream has broken off or timed out")?;
            self.unread += str::from_utf8(&chunk).unwrap();
        }
    }

    /// Waits for `topic`, and returns the topics that came before it.
    async fn hear(&mut self, topic: &str) -> Vec<String> {
        let mut earlier = vec![];
        loop {
            match self.next().await {
                Some(heard) if heard == topic => return earlier,
                Some(heard) => earlier.push(heard),
                None => panic!("the stream ended without {topic}, after {earlier:?}"),
            }
        }
    }

    async fn end(mut self) {
        while self.next().await.is_some() {}
    }
}

#[tokio::test]
async fn a_stream_needs_a_player_and_passes_through_a_proxy() {
    let app = TestApp::start().await;
    app.visitor().get("/api/events").await.refused(401, "session_expired");

    let events = Events::open(&app.player("Ada").await, "").await;
    let headers = events.response.headers();
    assert_eq!(headers["content-type"], "text/event-stream");
    assert_eq!(headers["x-accel-buffering"], "no");
    assert!(!headers.contains_key("content-encoding"));
}

#[tokio::test]
async fn a_change_is_heard_on_another_instance_by_those_whom_it_concerns() {
    let app = TestApp::with().instances(2).start().await;
    let (ada, bo, cy) = (app.player("Ada").await, app.player("Bo").await, app.player("Cy").await);
    ada.earn_points().await;
    let mut bos = Events::open(&bo.on(1), "").await;
    let mut cys = Events::open(&cy.on(1), "").await;

    ada.give("Bo", 3).await.ok();
    bos.hear("account").await;
    ada.befriend(&cy).await.ok();
    let others = cys.hear("friends").await;
    assert!(others.iter().all(|topic| topic == "players"), "{others:?}");
}

#[tokio::test]
async fn every_kind_of_change_is_announced() {
    let app = TestApp::start().await;
    let (host, ada) = (app.host().await, app.player("Ada").await);
    let puzzle = ada.next_puzzle().await;
    let answer = ada.solution(&puzzle).await;
    let changes = [
        (ada.get("/api/puzzles/next?kind=sudoku"), "puzzles"),
        (ada.submit(&puzzle, &answer), "puzzles account"),
        (ada.post("/api/daily-bonus", json!({})), "account players"),
        (ada.put("/api/me", json!({ "display_name": "Ada L" })), "account players"),
        (ada.post("/api/flow/counter", json!({ "by": 1 })), "counter"),
        (host.befriend(&ada), "friends"),
        (host.correct(&ada, 5), "account players"),
        (host.moderate(&ada, json!({ "name": "Adelaide" })), "account players"),
        (app.visitor().post("/api/auth/register", json!({ "name": "Bo", "password": PASSWORD })), "players"),
    ];
    for (change, topics) in changes {
        let mut events = Events::open(&ada, "").await;
        change.await.ok();
        let mut missing: Vec<_> = topics.split(' ').collect();
        while !missing.is_empty() {
            let heard = events.next().await.unwrap();
            missing.retain(|&topic| topic != heard);
        }
    }

    let mut events = Events::open(&ada, "").await;
    host.set_league("gifts", false).await;
    events.hear("league").await;
    let mut events = Events::open(&ada, "").await;
    app.run(&["make-host", "Adelaide"]).await.ok();
    events.hear("account").await;
}

#[tokio::test]
async fn changes_in_quick_succession_are_merged() {
    let app = TestApp::start().await;
    let (ada, bo) = (app.player("Ada").await, app.player("Bo").await);
    let mut events = Events::open(&ada, "").await;
    let started = std::time::Instant::now();
    let increment = || ada.post("/api/flow/counter", json!({ "by": 1 })).new_key();
    all((0..50).map(|_| increment())).await;
    bo.befriend(&ada).await.ok();

    let heard = events.hear("friends").await.iter().filter(|&topic| topic == "counter").count();
    assert!((1..=1 + 2 * started.elapsed().as_millis() / 1000).contains(&(heard as u128)), "{heard} events");
}

#[tokio::test]
async fn a_stream_begins_with_what_has_changed_since_a_given_time() {
    let app = TestApp::start().await;
    let (ada, bo) = (app.player("Ada").await, app.player("Bo").await);
    let mut witness = Events::open(&ada, "").await;
    let since = jiff::Timestamp::now().as_millisecond();
    bo.befriend(&ada).await.ok();
    witness.hear("friends").await;

    let mut events = Events::open(&ada, &format!("?since={since}")).await;
    assert!(!events.hear("friends").await.contains(&"puzzles".to_owned()));
    // The instance cannot know what happened before it started.
    Events::open(&ada, "?since=0").await.hear("puzzles").await;
}

#[tokio::test]
async fn a_stream_ends_with_its_own_session() {
    let app = TestApp::with().instances(2).start().await;
    let (host, phone) = (app.host().await, app.player("Ada").await);
    let laptop = app.sign_in("Ada").await;
    let on_phone = Events::open(&phone.on(1), "").await;
    let mut on_laptop = Events::open(&laptop.on(1), "").await;

    phone.call("POST", "/api/auth/logout").await.ok();
    on_phone.end().await;
    host.befriend(&laptop).await.ok();
    on_laptop.hear("friends").await;

    host.moderate(&laptop, json!({ "banned": true })).await.ok();
    on_laptop.end().await;
}

#[tokio::test]
async fn a_stream_keeps_no_session_alive() {
    let app = TestApp::with().env("SESSION_IDLE_SECS", "3").env("SESSION_WARNING_SECS", "1").start().await;
    let ada = app.player("Ada").await;
    Events::open(&ada, "").await.end().await;
    ada.get("/api/me").await.refused(401, "session_expired");
}

#[tokio::test]
async fn connecting_is_no_activity() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    ada.call("POST", "/api/auth/expire-soon").await.ok();
    let left: u64 = ada.get("/api/events").await.header("x-session-expires-in").parse().unwrap();
    assert!(left <= 120, "the session has been extended to {left} s");
}

#[tokio::test]
async fn streams_end_when_the_subscription_is_lost_and_work_again_after() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let events = Events::open(&ada, "").await;
    app.query::<()>(&["CLIENT", "KILL", "TYPE", "pubsub"]).await;
    events.end().await;

    let mut events = Events::open(&ada, "").await;
    ada.earn_points().await;
    events.hear("account").await;
}

#[tokio::test]
async fn a_league_whose_redis_forbids_publishing_still_pays() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    app.query::<()>(&["ACL", "SETUSER", "default", "resetchannels"]).await;
    ada.earn_points().await;
    assert_eq!(ada.balance().await, 10);
    app.run(&["check"]).await.ok();
    ada.get("/api/events").await.refused(503, "unavailable");
}

#[tokio::test]
async fn an_answer_says_how_long_it_is_until_midnight() {
    let app = TestApp::start().await;
    let reply = app.player("Ada").await.get("/api/puzzles").await;
    let hours = reply.header("x-changes-in").parse::<u64>().unwrap() / 3_600_000;
    assert!((10..=12).contains(&hours), "it is about noon, but midnight is in {hours} hours");
}
