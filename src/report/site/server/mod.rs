//! Serving a run's site over HTTP while the run goes on. A request names an `Address`, never a file.

mod follower;

use std::io::Write;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::time::Duration;

use tiny_http::{Method, Request, StatusCode};

pub use follower::Follower;

use super::Address;
use crate::error::{Error, Result};
use crate::sandbox::interrupt;
use crate::text;

/// What `scripts/live.js` asks for, to learn whether the run has changed.
const VERSION_PATH: &str = "version.txt";
/// Enough that a few slow readers do not hold up the rest.
const WORKERS: usize = 8;
/// How often a worker looks up for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(200);
const LONGEST_BODY: usize = 1 << 20;

pub struct Server {
    http: tiny_http::Server,
    address: SocketAddr,
}

struct Answer {
    status: u16,
    media_type: &'static str,
    body: Vec<u8>,
}

impl Answer {
    fn text(status: u16, words: impl Into<String>) -> Self {
        Self { status, media_type: "text/plain", body: words.into().into_bytes() }
    }
}

impl Server {
    pub fn bind(wanted: SocketAddr) -> Result<Self> {
        let refused = |why: String| {
            Error::input(format!("cannot listen on {wanted}: {why}"))
                .remedy("choose another --port (0 takes any free one), or an address of this machine with --listen")
        };
        let bound = TcpListener::bind(wanted).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| refused(text::os_error(&error)))?;
        let http = tiny_http::Server::from_listener(listener, None).map_err(|error| refused(error.to_string()))?;
        Ok(Self { http, address })
    }

    /// The front page's address, as a browser on this machine can use it.
    pub fn url(&self) -> String {
        if self.address.ip().is_unspecified() {
            format!("http://localhost:{}/", self.address.port())
        } else {
            format!("http://{}/", self.address)
        }
    }

    /// The presenter's address, if the run has finals.
    pub fn presenter_url(&self, follower: &Follower<'_>) -> Option<String> {
        follower.has_finals().then(|| format!("{}{}", self.url(), Address::Finals))
    }

    /// Answers requests until Ctrl-C.
    pub fn serve(&self, follower: &Follower<'_>) -> Result<()> {
        let failure = std::sync::OnceLock::new();
        let work = || {
            while interrupt::check().is_ok() && failure.get().is_none() {
                match self.http.recv_timeout(PATIENCE) {
                    Ok(Some(request)) => send(&self.answer(&request, follower), request),
                    Ok(None) => {}
                    // tiny_http accepts no more connections after this.
                    Err(error) => _ = failure.set(text::os_error(&error)),
                }
            }
        };
        std::thread::scope(|scope| (0..WORKERS).for_each(|_| drop(scope.spawn(work))));
        failure.get().map_or(Ok(()), |why| Err(Error::host(format!("cannot accept connections any more: {why}"))))
    }

    fn answer(&self, request: &Request, follower: &Follower<'_>) -> Answer {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        // Otherwise any web page could read the site, by pointing a name of its own at this machine.
        if self.address.ip().is_loopback() && !host.is_some_and(|host| is_loopback(host.value.as_str())) {
            return Answer::text(403, format!("This site answers only as localhost. Open {}\n", self.url()));
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Answer::text(405, "This site is read-only.\n");
        }
        let address = match request.url().split('?').next().and_then(|path| path.strip_prefix('/')) {
            Some(VERSION_PATH) => return Answer::text(200, follower.version()),
            Some("") => Some(Address::Front),
            path => path.and_then(Address::parse),
        };
        match address.as_ref().map(|address| (address.media_type(), follower.render(address))) {
            Some((media_type, Ok(Some(body)))) => Answer { status: 200, media_type, body },
            Some((_, Err(_))) => Answer::text(500, "This page could not be made; `botbout serve` has printed why.\n"),
            _ => Answer::text(404, "The site has no such page.\n"),
        }
    }
}

/// Whether a Host header names this machine. Any port will do, since a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// Writes the response itself, since tiny_http's own cannot say `Connection: close`. Its pool can leave a new
/// connection waiting until another one ends, which a connection that is kept alive may never do.
fn send(Answer { status, media_type, body }: &Answer, request: Request) {
    if request.body_length().is_some_and(|length| length > LONGEST_BODY) {
        // Dropping a request allocates the length that it claims, and a failed allocation would end the process.
        return std::mem::forget(request);
    }
    let head = format!(
        "HTTP/1.1 {status} {}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
         Allow: GET, HEAD\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n\r\n",
        StatusCode(*status).default_reason_phrase(),
        body.len(),
    );
    let body = if *request.method() == Method::Head { &[] } else { body.as_slice() };
    let mut writer = request.into_writer();
    // A reader that has gone is no failure of ours.
    let _ = writer.write_all(&[head.as_bytes(), body].concat()).and_then(|()| writer.flush());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_names_pass_for_loopback() {
        assert!(["localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:1", "[::1]"].into_iter().all(is_loopback));
        assert!(!["", "localhost.example", "127.0.0.1.example:80", "192.0.2.1"].into_iter().any(is_loopback));
    }
}
