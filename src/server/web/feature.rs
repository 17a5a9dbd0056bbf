//! How a feature tells the app what it serves and what it stores.

use axum::handler::Handler;
use axum::routing::{self, MethodFilter, MethodRouter};
use futures_util::future::BoxFuture;
use http::Method;

use super::describe::{ApiHandler, Signature, Success};
use super::limits::Cost;
use super::state::App;
use crate::dedup::Policy;
use crate::server::store::{AppResult, Keys, Lua, Store};

/// Looks for what must never be true of a feature's records, and describes each case that it finds.
pub(crate) type Audit = fn(&Store) -> BoxFuture<'_, AppResult<Vec<String>>>;

/// One thing that a user does. `app::features` lists them all.
pub(crate) struct Feature {
    pub routes: fn() -> Routes,
    pub keys: &'static Keys,
    /// Lua that removes the traces of `args.user`, beyond the keys that are deleted with an account.
    pub on_account_deletion: Option<&'static Lua>,
    /// What `solveonce check` asks of it, beyond that its indexes follow from its records.
    pub audit: Option<Audit>,
}

impl Feature {
    /// A feature that stores nothing of its own.
    pub const fn new(routes: fn() -> Routes) -> Self {
        Self { routes, keys: &Keys(&[]), on_account_deletion: None, audit: None }
    }

    pub const fn storing(self, keys: &'static Keys) -> Self {
        Self { keys, ..self }
    }

    pub const fn on_account_deletion(self, step: &'static Lua) -> Self {
        Self { on_account_deletion: Some(step), ..self }
    }

    pub const fn audited_by(self, audit: Audit) -> Self {
        Self { audit: Some(audit), ..self }
    }
}

/// What stands in front of a route's handler.
pub(crate) enum Access {
    /// Nothing but the guards.
    Public,
    /// The check of the access token.
    SignedIn,
    /// That check, and then the dedup layer.
    Deduplicated(Policy),
    /// The gate of the pages, which renews an expired token and sends a visitor to the sign-in page.
    Link,
}

pub(crate) struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub cost: Cost,
    /// About how many bytes each run of the handler leaves in Redis for good.
    pub keeps: u32,
    pub signature: Signature,
    pub handler: MethodRouter<App>,
}

/// A feature's routes. A write names its dedup policy where it is routed, so the two cannot drift apart.
#[derive(Default)]
pub(crate) struct Routes(pub Vec<Route>);

impl Routes {
    /// A `GET` for a signed-in player.
    pub fn read<T: 'static>(self, path: &'static str, handler: impl ApiHandler<T>) -> Self {
        self.add(Method::GET, path, handler, Access::SignedIn)
    }

    /// A write for a signed-in player, which runs once per key.
    pub fn write<T: 'static>(
        self,
        method: Method,
        path: &'static str,
        handler: impl ApiHandler<T>,
        policy: Policy,
    ) -> Self {
        self.add(method, path, handler, Access::Deduplicated(policy))
    }

    /// A write for a signed-in player that must leave no dedup record, as when it carries or returns a secret.
    pub fn unrecorded<T: 'static>(
        self,
        method: Method,
        path: &'static str,
        handler: impl ApiHandler<T>,
    ) -> Self {
        self.add(method, path, handler, Access::SignedIn)
    }

    /// A `POST` that needs no access token.
    pub fn public<T: 'static>(self, path: &'static str, handler: impl ApiHandler<T>) -> Self {
        self.add(Method::POST, path, handler, Access::Public)
    }

    /// A `GET` that needs no access token.
    pub fn public_read<T: 'static>(self, path: &'static str, handler: impl ApiHandler<T>) -> Self {
        self.add(Method::GET, path, handler, Access::Public)
    }

    /// A `GET` that a browser follows as it would a link to a page, such as a download.
    pub fn link<T: 'static>(self, path: &'static str, handler: impl Handler<T, App>) -> Self {
        self.mount(Method::GET, path, routing::get(handler), Access::Link, Signature::default())
    }

    /// A `GET` for a signed-in player, which a library answers.
    pub fn read_from(self, path: &'static str, handler: MethodRouter<App>) -> Self {
        self.mount(Method::GET, path, handler, Access::SignedIn, Signature::default())
    }

    /// Names what the last route answers, where the type of its handler does not.
    pub fn answering(mut self, success: Success) -> Self {
        if let Some(route) = self.0.last_mut() {
            route.signature.success = success;
        }
        self
    }

    /// Gives the last route another cost than that of a plain read or write.
    pub fn costing(mut self, cost: Cost) -> Self {
        if let Some(route) = self.0.last_mut() {
            route.cost = cost;
        }
        self
    }

    /// Says that each run of the last route adds up to `bytes` to Redis for good, apart from any copies of its
    /// idempotency key. That counts towards the player's daily limit.
    pub fn keeping(mut self, bytes: u32) -> Self {
        if let Some(route) = self.0.last_mut() {
            route.keeps = bytes;
        }
        self
    }

    fn add<T: 'static, H: ApiHandler<T>>(
        self,
        method: Method,
        path: &'static str,
        handler: H,
        access: Access,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).expect("routes use only the standard methods");
        self.mount(method, path, routing::on(filter, handler), access, H::signature())
    }

    fn mount(
        mut self,
        method: Method,
        path: &'static str,
        handler: MethodRouter<App>,
        access: Access,
        signature: Signature,
    ) -> Self {
        let cost = if method.is_safe() { Cost::READ } else { Cost::WRITE };
        self.0.push(Route { method, path, access, cost, keeps: 0, signature, handler });
        self
    }
}
