//! The dedup layer against real Redis servers and real processes.

#[path = "../../examples/probe.rs"]
mod probe;
#[path = "../support/proxy.rs"]
mod proxy;
#[path = "../support/redis.rs"]
mod redis_server;

mod app;
mod concurrency;
mod keys;
mod model;
mod monitoring;
mod outages;
mod policies;
mod processes;
mod responses;
mod topologies;
