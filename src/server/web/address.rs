//! The address at which players reach the league.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use http::uri::Authority;
use http::{HeaderMap, header};
use redis::{Cmd, RedisResult};

use crate::server::league::keys::ADDRESS;
use crate::server::store::Store;
use crate::server::web::Peer;
use crate::server::web::settings::Settings;
use crate::server::web::state::App;

/// The best guess for an app that listens at `local`. It changes when a laptop joins another network.
pub(crate) fn current(settings: &Settings, local: SocketAddr) -> String {
    settings.public_url.clone().unwrap_or_else(|| {
        let ip = if local.ip().is_unspecified() { lan_address() } else { local.ip() };
        format!("http://{}", SocketAddr::new(ip, local.port()))
    })
}

/// The address for a link that a command prints. A restored league may never have been served.
pub(crate) async fn for_command(store: &Store, settings: &Settings) -> RedisResult<String> {
    let last_served: Option<String> = store.query(&Cmd::get(ADDRESS.name())).await?;
    // A command that is given the server's own settings knows better than a note from the last start.
    let settings_say =
        settings.public_url.is_some() || (settings.bind.is_unspecified() && settings.port != 0);
    match last_served {
        Some(address) if !settings_say => Ok(address),
        _ => Ok(current(settings, SocketAddr::new(settings.bind, settings.port))),
    }
}

fn lan_address() -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces
        .filter(|interface| interface.is_oper_up() && !interface.is_loopback() && !interface.is_link_local());
    usable.map(|interface| interface.ip()).find(IpAddr::is_ipv4).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

/// The address for a link that a host passes on: the one they came by, unless only they can use it.
pub(crate) fn for_links(app: &App, peer: Peer, headers: &HeaderMap) -> String {
    let is_loopback = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    match headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) {
        Some(host) if app.settings.public_url.is_none() && !is_loopback(host.host()) => {
            format!("{}://{host}", if peer.secure { "https" } else { "http" })
        }
        _ => current(&app.settings, app.listens_at),
    }
}
