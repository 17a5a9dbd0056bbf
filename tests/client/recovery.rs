//! Any request that succeeds restarts recovery.

use solveonce::client::RequestState::{Completed, Unknown};
use solveonce::client::Wait;

use crate::delivery::ordering;
use crate::support::{Fault, error, pass, with_header};

#[tokio::test(start_paused = true)]
async fn a_read_that_succeeds_ends_the_wait_for_the_server() {
    for (outage, wait) in [(40, Wait::Connection), (400, Wait::Recovery)] {
        let (device, tab, record) = ordering([]);
        device.network.set_link(true, false);
        pass(outage).await;
        assert_eq!(tab.standing(&record), (Unknown, Some(wait)));

        device.network.set_link(false, false);
        tab.client.get("/api/stock").send().await.unwrap();
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        assert_eq!((tab.standing(&record).0, device.network.orders()), (Completed, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn the_trackers_own_look_ups_do_not_keep_a_failing_write_going() {
    let broken = Fault::Answer(error(500, "broken", "Broken."));
    let (device, tab, record) = ordering([broken, Fault::None].into_iter().cycle().take(100));
    pass(400).await;
    assert_eq!(tab.standing(&record), (Unknown, Some(Wait::Recovery)));
    assert_eq!(device.network.sent_to("/api/orders").len(), 11);
}

#[tokio::test(start_paused = true)]
async fn a_pause_that_the_server_asked_for_is_not_cut_short() {
    let busy = with_header(error(429, "busy", "Busy."), "retry-after", "9");
    let (device, tab, _) = ordering([Fault::Answer(busy)]);
    pass(1).await;
    tab.client.get("/api/stock").send().await.unwrap();
    pass(7).await;
    assert_eq!(device.network.orders(), 0);
    pass(2).await;
    assert_eq!(device.network.orders(), 1);
}
