//! nginx or Caddy on loopback, with TLS, configured by the snippet in the manual.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::*;

const HOST: &str = "league.example.org";

#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Nginx,
    Caddy,
}

/// A running proxy. It is killed when this is dropped.
pub struct ReverseProxy {
    child: Child,
    folder: TempDir,
    port: u16,
}

impl ReverseProxy {
    /// Listens on `port`, and passes requests on to `upstream`, such as `127.0.0.1:3000`.
    pub async fn start(kind: Kind, port: u16, upstream: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = match kind {
            Kind::Nginx => nginx(folder.path(), port, upstream),
            Kind::Caddy => caddy(folder.path(), port, upstream),
        };
        let log = folder.path().join("log");
        command.current_dir(&folder).stdin(Stdio::null()).stderr(File::create(&log).unwrap());
        let mut proxy = Self { child: command.spawn().unwrap(), folder, port };
        until("the proxy listens", async || {
            assert!(proxy.child.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
        })
        .await;
        proxy
    }

    /// The address that players use.
    pub fn origin(port: u16) -> String {
        format!("https://{HOST}:{port}")
    }

    /// A request for `path`, from a client that trusts the proxy's certificate and keeps its cookies.
    pub fn curl(&self, path: &str) -> tokio::process::Command {
        let mut curl = tokio::process::Command::new("curl");
        curl.args(["--disable", "--silent", "--show-error", "--fail", "--max-time", "60", "--noproxy", "*"])
            .args(["--resolve", &format!("{HOST}:{}:127.0.0.1", self.port), "--cacert", "certificate.pem"])
            .args(["--cookie", "cookies", "--cookie-jar", "cookies"])
            .arg(Self::origin(self.port) + path)
            .current_dir(&self.folder)
            .kill_on_drop(true);
        curl
    }
}

impl Drop for ReverseProxy {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn nginx(folder: &Path, port: u16, upstream: &str) -> Command {
    write_certificate(folder);
    let snippet = snippet("nginx", upstream);
    let temporary_paths =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
    let temporary_paths = temporary_paths.join("\n");
    let config = format!(
        "daemon off; master_process off; pid pid; error_log stderr;
        events {{}}
        http {{
            access_log off;
            {temporary_paths}
            server {{
                listen 127.0.0.1:{port} ssl;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                location / {{
                    {snippet}
                }}
            }}
        }}"
    );
    fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut command = Command::new(find("nginx"));
    command.arg("-p").arg(folder).args(["-c", "nginx.conf"]);
    command
}

fn caddy(folder: &Path, port: u16, upstream: &str) -> Command {
    write_certificate(folder);
    // Caddy would otherwise ask a public authority for a certificate, and listen on ports 80 and 443.
    let options = format!("{{\nadmin off\nauto_https off\nhttps_port {port}\n}}\n");
    let site = snippet("caddyfile", upstream);
    let site = site.replacen('\n', "\nbind 127.0.0.1\ntls certificate.pem key.pem\n", 1);
    fs::write(folder.join("Caddyfile"), options + &site).unwrap();
    let mut command = Command::new(find("caddy"));
    command.args(["run", "--config", "Caddyfile"]).env_clear().env("HOME", folder);
    command
}

/// The manual's code block in `language`, with `upstream` as the app's address.
fn snippet(language: &str, upstream: &str) -> String {
    let manual = fs::read_to_string("docs/hosting.md").unwrap();
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    let (snippet, _) = rest.split_once("```").unwrap();
    snippet.replace("127.0.0.1:3000", upstream)
}

fn write_certificate(folder: &Path) {
    let made = rcgen::generate_simple_self_signed([HOST.to_owned()]).unwrap();
    fs::write(folder.join("certificate.pem"), made.cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), made.signing_key.serialize_pem()).unwrap();
}

/// Looks on the `PATH`, and where `scripts/setup` unpacks programs.
fn find(program: &str) -> PathBuf {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools/usr");
    let mut folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    folders.extend(["/usr/sbin".into(), tools.join("sbin"), tools.join("bin")]);
    let found = folders.iter().map(|folder| folder.join(program)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("these tests need {program}: run scripts/setup test"))
}
