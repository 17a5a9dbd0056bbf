//! The settings for serving. Each is a flag and an environment variable.

use std::net::IpAddr;

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum, value_parser};
use ipnet::IpNet;
use url::Url;

/// How the league is served.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Serving")]
pub(crate) struct Settings {
    /// The port to listen on; 0 takes a free one
    #[arg(long, env, default_value_t = 3000)]
    pub port: u16,

    /// The address to listen on; 0.0.0.0 lets other devices in
    #[arg(long, env, default_value = "127.0.0.1")]
    pub bind: IpAddr,

    /// Share the port, and the private Redis, with other instances that have this set
    #[arg(long, env, value_parser = BoolishValueParser::new())]
    pub share_port: bool,

    /// The address that players use, such as https://league.example.org
    #[arg(long, env, value_parser = origin)]
    pub public_url: Option<String>,

    /// The addresses or networks of the proxies whose X-Forwarded-For and -Proto are believed
    #[arg(long, env, value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,

    /// The other origins whose pages may call the API
    #[arg(long, env, value_delimiter = ',', value_parser = origin)]
    pub cors_origins: Vec<String>,

    /// The Redis, Sentinel or Cluster for dedup records [default: REDIS_URL, or else a second private server]
    #[arg(long, env, hide_env_values = true)]
    pub dedup_redis_url: Option<String>,

    /// How long an access token lasts
    #[arg(long, env, default_value_t = 900, value_parser = value_parser!(u32).range(1..))]
    pub session_access_secs: u32,

    /// How long a player may be idle before they are signed out
    #[arg(long, env, default_value_t = 3600, value_parser = value_parser!(u32).range(1..))]
    pub session_idle_secs: u32,

    /// How long before that they are warned; two thirds of the idle time at most
    #[arg(long, env, default_value_t = 120)]
    pub session_warning_secs: u32,

    /// Multiplies the limits on what one player or address may do
    #[arg(long, env, default_value_t = 1, value_parser = value_parser!(u32).range(1..=4000))]
    pub limit_factor: u32,

    /// Serve Prometheus metrics at /metrics on this port
    #[arg(long, env)]
    pub metrics_port: Option<u16>,

    /// The address that metrics listen on
    #[arg(long, env, default_value = "127.0.0.1")]
    pub metrics_bind: IpAddr,

    /// How log lines look; RUST_LOG chooses which are written
    #[arg(long, env, value_enum, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,
}

impl Settings {
    pub fn is_proxy(&self, address: &IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(address))
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

fn origin(text: &str) -> Result<String, &'static str> {
    Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && url.query().is_none())
        .map(|url| url.origin().ascii_serialization())
        .ok_or("expected a scheme and a host with no path, such as https://league.example.org")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let single = |_| text.parse::<IpAddr>().map(IpNet::from);
    text.parse()
        .or_else(single)
        .map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}
