//! Who is at the other end, seen through the proxies that the host has named and no others.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::extract::{ConnectInfo, Request};

use crate::server::web::settings::Settings;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Peer {
    pub address: IpAddr,
    /// Whether the browser's connection is HTTPS.
    pub secure: bool,
    /// Whether the browser is on the server's own machine, with no sign of a proxy in between.
    pub is_local: bool,
}

const PROXY_HEADERS: [&str; 5] = ["forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"];

impl Peer {
    pub fn of(settings: &Settings, request: &Request) -> Self {
        let list = |name: &'static str| {
            let values = request.headers().get_all(name).into_iter();
            values.flat_map(|value| value.to_str().unwrap_or_default().split(',')).map(str::trim)
        };
        let socket = request.extensions().get::<ConnectInfo<SocketAddr>>();
        let mut address = socket.map_or(Ipv4Addr::UNSPECIFIED.into(), |socket| socket.ip().to_canonical());
        let secure = settings.public_url.as_ref().is_some_and(|url| url.starts_with("https:"))
            || (settings.is_proxy(&address) && list("x-forwarded-proto").next() == Some("https"));

        let may_be_proxied = settings.public_url.is_some()
            || !settings.trusted_proxies.is_empty()
            || PROXY_HEADERS.iter().any(|name| request.headers().contains_key(*name));
        let is_local = address.is_loopback() && !may_be_proxied;

        // Each proxy appends the address that it saw, so only the end of the list can be believed.
        let mut hops = list("x-forwarded-for").rev();
        while settings.is_proxy(&address)
            && let Some(Ok(hop)) = hops.next().map(str::parse::<IpAddr>)
        {
            address = hop.to_canonical();
        }
        Self { address, secure, is_local }
    }
}
