//! A proxy for Redis that sends each of the app's scripts twice, as the app itself does when a connection
//! breaks before the reply. The app gets the second run's reply.

use tokio::io::{self, AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// Whether this run of the tests is the one with every script sent twice.
pub fn is_wanted() -> bool {
    std::env::var_os("SCRIPTS_TWICE").is_some()
}

/// Returns the proxy's address. It lasts as long as the test.
pub async fn start(redis_port: u16) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("redis://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((app, _)) = listener.accept().await {
            tokio::spawn(relay(app, redis_port));
        }
    });
    url
}

async fn relay(mut app: TcpStream, redis_port: u16) -> io::Result<()> {
    let mut redis = TcpStream::connect(("127.0.0.1", redis_port)).await?;
    app.set_nodelay(true)?;
    redis.set_nodelay(true)?;
    let ((from_app, mut to_app), (mut from_redis, mut to_redis)) = (app.split(), redis.split());
    let requests = async {
        let (mut from_app, mut unsent) = (BufReader::new(from_app), Vec::new());
        loop {
            let command = read_command(&mut from_app).await?;
            let is_script = command.windows(11).take(16).any(|bytes| bytes == b"\r\nEVALSHA\r\n");
            let first_copy =
                if is_script { [&b"CLIENT REPLY SKIP\r\n"[..], &command].concat() } else { vec![] };
            unsent.extend([first_copy, command].concat());
            // What has come together goes on together, so that a pipeline is still one round trip.
            if from_app.buffer().is_empty() {
                to_redis.write_all(&unsent).await?;
                unsent.clear();
            }
        }
    };
    tokio::select! {
        ended = requests => ended,
        ended = io::copy(&mut from_redis, &mut to_app) => ended.map(drop),
    }
}

/// Reads one array of strings, and returns its bytes.
async fn read_command(from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for _ in 0..read_length(from, &mut bytes).await? {
        let length = read_length(from, &mut bytes).await?;
        (&mut *from).take(length + 2).read_to_end(&mut bytes).await?;
    }
    Ok(bytes)
}

async fn read_length(from: &mut (impl AsyncBufRead + Unpin), bytes: &mut Vec<u8>) -> io::Result<u64> {
    let mut line = String::new();
    from.read_line(&mut line).await?;
    bytes.extend(line.bytes());
    line.trim_start_matches(['*', '$']).trim_end().parse().map_err(io::Error::other)
}
