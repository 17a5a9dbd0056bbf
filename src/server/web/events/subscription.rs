//! This instance's subscription to the league's announcements.

use std::time::Duration;

use futures_util::StreamExt;

use crate::server::league::League;
use crate::server::store::AppResult;
use crate::server::store::announcements::{Announcement, CHANNEL};
use crate::server::web::state::App;

const RESUBSCRIBE_PAUSE: Duration = Duration::from_millis(250);

/// Feeds the hub, and subscribes again whenever the connection is lost. It never returns.
pub(crate) async fn listen(app: App) {
    let mut has_warned = false;
    loop {
        let ended = relay(&app).await;
        app.events.unsubscribed();
        if let (Err(error), false) = (&ended, has_warned) {
            tracing::warn!(%error, "pages are not live: cannot subscribe to {CHANNEL}");
        }
        has_warned = ended.is_err();
        tokio::time::sleep(RESUBSCRIBE_PAUSE).await;
    }
}

/// Returns `Ok` when a subscription that worked has ended.
async fn relay(app: &App) -> AppResult<()> {
    let mut messages = app.store.subscribe(CHANNEL).await?;
    app.events.subscribed(League::load(&app.store).await?.now.as_millisecond());
    while let Some(message) = messages.next().await {
        if let Some(announcement) =
            str::from_utf8(message.get_payload_bytes()).ok().and_then(Announcement::parse)
        {
            app.events.deliver(announcement);
        }
    }
    Ok(())
}
