//! Sets the layer up for TLS. `scripts/test-libraries` builds this in a separate crate, so that the rustls
//! provider is that crate's choice.

use solveonce::dedup::Dedup;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    Dedup::new(&format!("rediss://{}", listener.local_addr()?))?;
    Ok(())
}
