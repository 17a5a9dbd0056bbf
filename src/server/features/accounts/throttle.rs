//! Limits on wrong guesses that lock out neither a classroom nor a stranger's victim.
//!
//! Only failures count, for ten minutes:
//!
//! - A browser in which the player has signed in before has ten of its own, and no other limit.
//! - Otherwise an address has ten for each account, and 1,000 in all.
//! - Once an account has had 50 from anywhere, an address has one for it instead of ten.

use std::net::IpAddr;
use std::time::Duration;

use axum::extract::FromRequestParts;
use http::request::Parts;
use ipnet::Ipv6Net;
use redis::Cmd;

use super::{DEVICE, FAILURES};
use crate::api::{ErrorCode, UserId};
use crate::protocol::header::IDEMPOTENCY_KEY;
use crate::server::store::secret;
use crate::server::store::{AppError, AppResult};
use crate::server::web::Peer;
use crate::server::web::cookies::{Cookie, SetCookies};
use crate::server::web::describe::Describe;
use crate::server::web::state::App;

const WINDOW_SECS: u64 = 600;
const PER_GUESSER: u32 = 10;
const PER_ACCOUNT: u32 = 50;
const PER_ADDRESS: u32 = 1000;
const DEVICE_SECS: u64 = 365 * 24 * 3600;

/// Where a guess comes from.
pub(super) struct Origin {
    pub peer: Peer,
    device: String,
    /// Is the same for a request and its repeats: the digest of its key, or else of the sign-in page's cookie.
    pub attempt: Option<String>,
}

impl Describe for Origin {}

impl FromRequestParts<App> for Origin {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> AppResult<Self> {
        let device = app.cookies.read(&parts.headers, Cookie::Device);
        let device =
            device.filter(|token| token.len() == 64 && token.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let peer = *parts.extensions.get::<Peer>().ok_or(ErrorCode::Internal)?;
        let key = parts.headers.get(IDEMPOTENCY_KEY).and_then(|key| key.to_str().ok()).map(str::to_owned);
        let attempt = key.or_else(|| app.cookies.read(&parts.headers, Cookie::Attempt));
        let attempt = attempt.map(|attempt| secret::digest(&attempt));
        Ok(Self { peer, device: device.unwrap_or_else(secret::token), attempt })
    }
}

impl Origin {
    /// Remembers this browser as one of `user`'s.
    pub async fn recognise(&self, app: &App, user: &UserId, cookies: SetCookies) -> AppResult<SetCookies> {
        app.store.query::<()>(&Cmd::set_ex(self.device_key(user), 1, DEVICE_SECS)).await?;
        Ok(cookies.keep(Cookie::Device, &self.device))
    }

    fn device_key(&self, user: &UserId) -> String {
        DEVICE.of(format_args!("{user}:{}", secret::digest(&self.device)))
    }

    /// One IPv6 subscriber has a whole /64.
    pub fn network(&self) -> IpAddr {
        match self.peer.address {
            IpAddr::V6(address) => Ipv6Net::new_assert(address, 64).network().into(),
            address => address,
        }
    }
}

/// A guess that is within the limits, and the counters that it raises if it is wrong.
pub(super) struct Guess(Vec<String>);

impl Guess {
    pub async fn at_password(app: &App, origin: &Origin, user: Option<&UserId>) -> AppResult<Self> {
        let Some(user) = user else { return Self::by_address(app, origin).await };
        let counters = [
            FAILURES.of(format_args!("device:{user}:{}", secret::digest(&origin.device))),
            FAILURES.of(format_args!("guesser:{user}:{}", origin.network())),
            FAILURES.of(format_args!("account:{user}")),
            FAILURES.of(format_args!("address:{}", origin.network())),
        ];
        let (known_device, counts): (bool, [Option<u32>; 4]) =
            app.store.batch(redis::pipe().exists(origin.device_key(user)).mget(&counters)).await?;
        let [by_device, by_guesser, at_account, by_address] = counts.map(|count| count.unwrap_or(0));
        if known_device {
            return Self::if_allowed(by_device < PER_GUESSER, &counters[..1]);
        }
        let allowance = if at_account < PER_ACCOUNT { PER_GUESSER } else { 1 };
        Self::if_allowed(by_guesser < allowance && by_address < PER_ADDRESS, &counters[1..])
    }

    /// A guess that concerns no account, so that only its address's limit applies.
    pub async fn by_address(app: &App, origin: &Origin) -> AppResult<Self> {
        let counter = FAILURES.of(format_args!("address:{}", origin.network()));
        let by_address: Option<u32> = app.store.query(&Cmd::get(&counter)).await?;
        Self::if_allowed(by_address.unwrap_or(0) < PER_ADDRESS, &[counter])
    }

    fn if_allowed(allowed: bool, counters: &[String]) -> AppResult<Self> {
        let limited = AppError::Limited(ErrorCode::TooManyAttempts, Duration::from_secs(WINDOW_SECS));
        if allowed { Ok(Self(counters.to_vec())) } else { Err(limited) }
    }

    pub async fn count_failure(self, app: &App) -> AppResult<()> {
        let mut pipeline = redis::pipe();
        for counter in &self.0 {
            pipeline.atomic().incr(counter, 1).cmd("EXPIRE").arg((counter, WINDOW_SECS, "NX"));
        }
        Ok(app.store.batch(&pipeline).await?)
    }
}
