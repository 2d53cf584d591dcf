//! Serves a site over HTTP while the run is played. A request names an `Address`, never a file.

mod connections;
mod follower;
mod poller;
mod season;
mod status;

use std::net::{IpAddr, SocketAddr};
use std::sync::{Mutex, PoisonError, mpsc};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::sync::oneshot;

pub use follower::{Follower, Serving};
pub use season::SeasonFollower;

use status::ServedState;

use super::Address;
use crate::error::{Error, Result};
use crate::text;

/// Returns a version string that changes whenever the run does.
const VERSION_PATH: &str = "version.txt";
/// Returns the version and the [`ServedState`]. `scripts/live.js` polls it.
const STATUS_PATH: &str = "status.json";
/// The number of threads that render pages: enough that a few slow pages do not block the rest.
const WORKERS: usize = 8;
/// How many connections may wait to be accepted.
const BACKLOG: u32 = 4096;
const HEADERS: [(&str, &str); 4] = [
    ("allow", "GET, HEAD"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
];

/// The site of a run or of a season.
pub trait Pages: Sync {
    /// The path of the presenter, if there are finals.
    fn presenter(&self) -> Option<String>;

    /// The file at a path relative to the site's root, if there is one.
    fn get(&self, path: &str) -> Result<Option<ResponseBody>>;
}

pub struct ResponseBody {
    media_type: &'static str,
    bytes: Vec<u8>,
}

impl ResponseBody {
    fn plain_text(content: String) -> Self {
        Self {
            media_type: "text/plain",
            bytes: content.into(),
        }
    }

    fn status(version: &str, state: &ServedState) -> Self {
        Self {
            media_type: "application/json",
            bytes: crate::json::compact(&serde_json::json!({"version": version, "state": state})),
        }
    }

    fn at(
        path: &str,
        render: impl FnOnce(&Address) -> Result<Option<Vec<u8>>>,
    ) -> Result<Option<Self>> {
        let address = if path.is_empty() {
            Some(Address::Front)
        } else {
            Address::parse(path)
        };
        let Some(address) = address else {
            return Ok(None);
        };
        Ok(render(&address)?.map(|bytes| Self {
            media_type: address.media_type(),
            bytes,
        }))
    }
}

pub struct Server {
    listener: TcpListener,
    runtime: Runtime,
    address: SocketAddr,
}

/// A request on its way to a worker, and where its response goes.
type PendingRequest = (Parts, oneshot::Sender<Response>);

impl Server {
    pub fn bind(wanted: SocketAddr) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime
            .map_err(|error| Error::host(format!("cannot serve: {}", text::os_error(&error))))?;
        let bound = runtime.block_on(async {
            let socket = if wanted.is_ipv4() {
                TcpSocket::new_v4()
            } else {
                TcpSocket::new_v6()
            }?;
            socket.set_reuseaddr(true)?;
            socket.bind(wanted)?;
            Ok((socket.local_addr()?, socket.listen(BACKLOG)?))
        });
        let (address, listener) = bound.map_err(|error| {
            Error::input(format!(
                "cannot listen on {wanted}: {}",
                text::os_error(&error)
            ))
            .remedy(
                "choose another --port (0 takes any free one), \
                 or an address of this machine with --listen",
            )
        })?;
        Ok(Self {
            listener,
            runtime,
            address,
        })
    }

    /// The front page's address, as a browser on this machine can use it.
    pub fn url(&self) -> String {
        if self.address.ip().is_unspecified() {
            format!("http://localhost:{}/", self.address.port())
        } else {
            format!("http://{}/", self.address)
        }
    }

    /// Answers requests until Ctrl-C.
    pub fn serve(self, pages: &dyn Pages) {
        let local_url = self.address.ip().is_loopback().then(|| self.url());
        let (sender, queue) = mpsc::channel::<PendingRequest>();
        let queue = Mutex::new(queue);
        let next = || {
            queue
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .recv()
                .ok()
        };
        let work = || {
            while let Some((request, reply)) = next() {
                if !reply.is_closed() {
                    let _ = reply.send(answer(&request, pages, local_url.as_deref()));
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(work);
            }
            let routes = Router::new().fallback(enqueue).with_state(sender);
            self.runtime
                .block_on(connections::accept(&self.listener, routes));
            // Dropping the runtime closes the open connections. That drops their senders, which
            // stops the workers.
            drop(self);
        });
    }
}

async fn enqueue(State(sender): State<mpsc::Sender<PendingRequest>>, request: Request) -> Response {
    let (reply, response) = oneshot::channel();
    let _ = sender.send((request.into_parts().0, reply));
    response.await.unwrap_or_else(|_| failure())
}

/// With a `local_url`, only requests that name this machine are answered.
fn answer(request: &Parts, pages: &dyn Pages, local_url: Option<&str>) -> Response {
    let host = request
        .headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    // This prevents DNS rebinding, by which any web page could read the site.
    if let Some(url) = local_url
        && !host.is_some_and(is_loopback)
    {
        return text_response(
            StatusCode::FORBIDDEN,
            format!("This site answers only as localhost. Open {url}\n"),
        );
    }
    if ![Method::GET, Method::HEAD].contains(&request.method) {
        return text_response(StatusCode::METHOD_NOT_ALLOWED, "This site is read-only.\n");
    }
    match pages.get(request.uri.path().strip_prefix('/').unwrap_or("?")) {
        Ok(Some(ResponseBody { media_type, bytes })) => respond(StatusCode::OK, media_type, bytes),
        Err(_) => failure(),
        Ok(None) => text_response(StatusCode::NOT_FOUND, "The site has no such page.\n"),
    }
}

fn respond(status: StatusCode, media_type: &str, body: Vec<u8>) -> Response {
    (
        status,
        [(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))],
        HEADERS,
        body,
    )
        .into_response()
}

fn text_response(status: StatusCode, message: impl Into<String>) -> Response {
    respond(status, "text/plain", message.into().into_bytes())
}

fn failure() -> Response {
    text_response(
        StatusCode::INTERNAL_SERVER_ERROR,
        "This page could not be made; `botbout serve` has printed why.\n",
    )
}

/// Whether a Host header names this machine. Any port will do, since a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let ip = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name.eq_ignore_ascii_case("localhost") || ip.is_ok_and(|ip| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_host_names_count_as_loopback() {
        assert!(
            [
                "localhost",
                "LOCALHOST:80",
                "127.0.0.1:8000",
                "[::1]:1",
                "[::1]"
            ]
            .into_iter()
            .all(is_loopback)
        );
        assert!(
            !["", "localhost.example", "127.0.0.1.example:80", "192.0.2.1"]
                .into_iter()
                .any(is_loopback)
        );
    }
}
