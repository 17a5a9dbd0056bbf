//! The dedup layer against real Redis servers and real processes.

#[path = "../../examples/probe.rs"]
mod probe;
#[path = "../support/proxy.rs"]
mod proxy;
#[path = "../support/redis.rs"]
mod redis_server;

mod app;
mod clients;
mod concurrency;
#[cfg(feature = "client")]
mod example;
mod keys;
mod late_stores;
mod log;
mod model;
mod monitoring;
mod outages;
mod policies;
mod processes;
mod responses;
mod routes;
mod topologies;
mod versions;
