//! Logging out, and signing in anew, across tabs.

use solveonce::client::{Phase, Storage};

use crate::support::{Device, Fault, pass};

#[tokio::test(start_paused = true)]
async fn logout_tells_the_server_clears_up_and_leaves_in_every_tab() {
    let device = Device::new();
    let tabs = [device.open(), device.open()];
    tabs[0].client.set_auth_token(Some("secret".into()));
    device.local.set("profile", "Ada").unwrap();
    device.local.set("redirect_after_auth", "/orders").unwrap();

    tabs[0].session.logout_to("/goodbye").await;
    pass(1).await;
    assert_eq!(device.network.header_of("/api/auth/logout", "authorization"), [Some("Bearer secret".into())]);
    assert_eq!(tabs.each_ref().map(|tab| tab.trace().loads), [["/goodbye"], ["/"]]);
    assert!(device.local.names().is_empty());
    assert!(tabs.iter().all(|tab| tab.trace().events.is_empty()));
}

#[tokio::test(start_paused = true)]
async fn logout_offline_marks_the_session_and_leaves_when_it_can() {
    let device = Device::new();
    let tabs = [device.open(), device.open()];
    device.network.set_offline(true);
    tabs[0].session.logout().await;
    pass(60).await;
    assert_eq!(tabs[0].trace().cookies, [("ended".into(), "first".into())]);
    assert!(tabs.iter().all(|tab| tab.session.phase() == Phase::LoggedOut && tab.trace().loads.is_empty()));

    device.network.set_offline(false);
    pass(2).await;
    assert!(tabs.iter().all(|tab| tab.trace().loads == ["/"]));
}

#[tokio::test(start_paused = true)]
async fn a_logout_that_hangs_holds_nobody_for_long() {
    let device = Device::new();
    let tab = device.open();
    device.network.plan([Fault::Hang]);
    tokio::select! {
        () = async { tab.session.logout().await; std::future::pending().await } => {}
        () = pass(4) => assert_eq!(tab.trace().loads, ["/"]),
    }
}

#[tokio::test(start_paused = true)]
async fn a_tab_reloads_when_another_sign_in_has_replaced_its_own() {
    let device = Device::new();
    let old = device.open();
    device.network.api(|api| api.sign_in("grace"));
    let new = device.open();
    pass(5).await;
    assert_eq!(old.trace().loads, ["/orders?page=2"]);
    assert!(new.trace().loads.is_empty());
}

#[tokio::test(start_paused = true)]
async fn starting_again_withdraws_the_notice_and_its_redirect() {
    let device = Device::new();
    let tab = device.open();
    tab.session.expire();
    pass(5).await;
    tab.session.start(device.network.api(|api| api.info()));
    pass(60).await;
    assert_eq!(tab.session.phase(), Phase::Active);
    assert!(tab.trace().loads.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_tab_follows_a_logout_that_only_a_cookie_tells_of() {
    let mut device = Device::new();
    device.session_options.logged_out_cookie = Some("logged_out".into());
    let tab = device.open();
    device.cookies.set("logged_out", "an older session").unwrap();
    pass(5).await;
    assert_eq!(tab.session.phase(), Phase::Active);

    device.cookies.set("logged_out", "first").unwrap();
    pass(5).await;
    assert_eq!(tab.session.phase(), Phase::LoggedOut);
    assert_eq!(tab.trace().loads, ["/"]);
    assert!(tab.trace().events.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_replaced_tab_reloads_by_way_of_a_sign_in_page_that_forwards() {
    let mut device = Device::new();
    device.session_options.sign_in_forwards = true;
    let old = device.open();
    device.network.api(|api| api.sign_in("grace"));
    let _new = device.open();
    pass(5).await;
    assert_eq!(old.trace().loads, ["/?next=%2Forders%3Fpage%3D2"]);
}
