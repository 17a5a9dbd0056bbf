//! The warning and the end of an idle session. The model's lasts 600 s and warns for the last 120.

use std::ops::RangeInclusive;
use std::time::Duration;

use solveonce::client::{CallError, Phase, SessionEvent};

use crate::support::{Device, Fault, Tab, pass};

#[track_caller]
fn assert_warns(tab: &Tab, expected: RangeInclusive<u64>) {
    let phase = tab.session.phase();
    assert!(
        matches!(phase, Phase::Warning { seconds_left, .. } if expected.contains(&seconds_left)),
        "{phase:?}"
    );
}

fn has_expired(tab: &Tab) -> bool {
    matches!(tab.session.phase(), Phase::Expired { .. })
}

#[tokio::test(start_paused = true)]
async fn an_idle_session_warns_counts_down_and_expires_whatever_the_clock_says() {
    for error_secs in [0, 3600, -3600] {
        let device = Device::new();
        device.clock.jump(error_secs);
        let tab = device.open();
        pass(479).await;
        assert_eq!(tab.session.phase(), Phase::Active);
        pass(2).await;
        assert_warns(&tab, 119..=119);
        pass(118).await;
        assert_warns(&tab, 1..=1);
        pass(2).await;
        assert!(tab.session.has_ended());
        let warned = SessionEvent::Expiring { countdown: 120, message: None };
        assert_eq!(tab.trace().events, [warned, SessionEvent::Expired]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_notice_never_comes_before_the_server_has_ended_the_session() {
    let device = Device::new();
    device.network.api(|api| api.deadline += Duration::from_millis(990));
    let tab = device.open();
    tokio::time::sleep(Duration::from_millis(600_900)).await;
    assert_warns(&tab, 0..=1);
    pass(1).await;
    assert!(tab.session.has_ended());
}

#[tokio::test(start_paused = true)]
async fn the_countdown_is_right_on_waking() {
    let device = Device::new();
    let tab = device.open();
    device.sleep(550);
    pass(2).await;
    assert_warns(&tab, 47..=49);
}

#[tokio::test(start_paused = true)]
async fn sleeping_through_the_warning_leads_straight_to_the_notice() {
    let device = Device::new();
    pass(3600).await;
    device.network.api(|api| api.sign_in("ada"));
    let tab = device.open();
    device.sleep(3600);
    pass(2).await;
    assert_eq!(tab.trace().events, [SessionEvent::Expired]);
}

#[tokio::test(start_paused = true)]
async fn resetting_the_clock_in_mid_session_changes_nothing() {
    for jump in [3600, -3600] {
        let device = Device::new();
        let tab = device.open();
        pass(100).await;
        device.clock.jump(jump);
        pass(370).await;
        assert!(tab.trace().events.is_empty());
        pass(30).await;
        assert_warns(&tab, 98..=101);
    }
}

#[tokio::test(start_paused = true)]
async fn the_server_is_asked_before_a_warning() {
    let device = Device::new();
    let tab = device.open();
    device.network.api(|api| api.deadline += Duration::from_secs(300));
    pass(700).await;
    assert!(tab.trace().events.is_empty());
    assert_eq!(device.network.header_of("/api/auth/session", "x-background"), [Some("1".into())]);
}

#[tokio::test(start_paused = true)]
async fn staying_really_refreshes_and_clears_the_warning_in_every_tab() {
    let device = Device::new();
    let tabs = [device.open(), device.open()];
    pass(500).await;
    tabs[0].session.stay_signed_in().await.unwrap();
    pass(0).await;
    assert_eq!(device.network.header_of("/api/auth/refresh", "x-background"), [None]);
    for tab in &tabs {
        assert_eq!(tab.session.phase(), Phase::Active);
        assert_eq!(tab.trace().events.last(), Some(&SessionEvent::Refresh));
    }
}

#[tokio::test(start_paused = true)]
async fn staying_is_not_lost_in_an_automatic_refresh() {
    let device = Device::new();
    let tab = device.open();
    pass(500).await;
    device.network.plan([Fault::Delay(3)]);
    let (automatic, stayed) = tokio::join!(tab.session.refresh(), tab.session.stay_signed_in());
    assert_eq!((automatic, stayed, tab.session.phase()), (Ok(()), Ok(()), Phase::Active));
}

#[tokio::test(start_paused = true)]
async fn staying_after_the_end_returns_even_while_a_refresh_hangs() {
    let device = Device::new();
    let tab = device.open();
    device.network.plan([Fault::Hang]);
    let stay_too_late = async {
        tab.session.expire();
        tab.session.stay_signed_in().await
    };
    let (_, stayed) = tokio::join!(tab.session.refresh(), stay_too_late);
    assert_eq!(stayed, Err(CallError::SessionEnded));
}

#[tokio::test(start_paused = true)]
async fn staying_with_no_connection_keeps_the_warning() {
    let device = Device::new();
    let tab = device.open();
    pass(500).await;
    device.network.set_offline(true);
    assert!(tab.session.stay_signed_in().await.is_err());
    assert_warns(&tab, 90..=100);
}

#[tokio::test(start_paused = true)]
async fn activity_keeps_the_session_with_one_request_a_minute() {
    let device = Device::new();
    let tabs = [device.open(), device.open()];
    for _ in 0..1800 {
        tabs[0].session.note_activity();
        pass(1).await;
    }
    assert!(tabs.iter().all(|tab| tab.trace().events.is_empty()));
    assert!((29..=30).contains(&device.network.sent().len()));
}

#[tokio::test(start_paused = true)]
async fn background_requests_and_automatic_refreshes_keep_nobody_signed_in() {
    let device = Device::new();
    let tab = device.open();
    for _ in 0..10 {
        pass(50).await;
        device.network.api(|api| api.is_token_expired = true);
        tab.client.get("/x").background(true).send().await.unwrap();
    }
    assert_warns(&tab, 98..=100);
}

#[tokio::test(start_paused = true)]
async fn the_redirect_waits_for_a_connection() {
    let device = Device::new();
    let tab = device.open();
    device.network.set_offline(true);
    pass(700).await;
    assert_eq!(tab.session.phase(), Phase::Expired { redirect_in: 0 });
    assert!(tab.trace().loads.is_empty());
    device.network.set_offline(false);
    pass(2).await;
    assert_eq!(tab.trace().loads, ["/?next=%2Forders%3Fpage%3D2"]);
}

#[tokio::test(start_paused = true)]
async fn an_end_that_was_only_presumed_is_undone_by_the_server() {
    let device = Device::new();
    let tab = device.open();
    device.network.set_offline(true);
    device.clock.jump(3600);
    pass(30).await;
    assert!(has_expired(&tab));
    device.network.set_offline(false);
    pass(30).await;
    assert_eq!(tab.session.phase(), Phase::Active);
    assert!(tab.trace().loads.is_empty());
    assert_eq!(tab.session.take_post_auth_redirect(), None);
}

#[tokio::test(start_paused = true)]
async fn a_requested_warning_runs_to_its_end_unless_the_user_stays() {
    let device = Device::new();
    let tab = device.open();
    tab.session.warn(30, Some("Closing soon".into()));
    assert_eq!(
        tab.session.phase(),
        Phase::Warning { seconds_left: 30, message: Some("Closing soon".into()) }
    );
    tab.session.stay_signed_in().await.unwrap();
    assert_eq!(tab.session.phase(), Phase::Active);

    tab.session.warn(5, None);
    pass(6).await;
    assert!(has_expired(&tab));
}

#[tokio::test(start_paused = true)]
async fn work_done_offline_is_reported_as_soon_as_the_connection_is_back() {
    let device = Device::new();
    let tab = device.open();
    device.network.set_offline(true);
    pass(470).await;
    tab.session.note_activity();
    pass(70).await;
    assert_warns(&tab, 59..=61);
    assert!(tab.session.has_unreported_activity());

    device.network.set_offline(false);
    pass(3).await;
    assert_eq!(tab.session.phase(), Phase::Active);
    assert!(!tab.session.has_unreported_activity());
}
