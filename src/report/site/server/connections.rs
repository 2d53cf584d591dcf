//! Accepts connections in such a way that idle or slow clients cannot lock out a reader.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use nix::sys::resource::{Resource, getrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::sandbox::interrupt;

/// How long a client may take to send its request.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may stay open in total.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(300);
const MOST_OPEN: u64 = 4096;
/// How often the server checks for Ctrl-C.
const INTERRUPT_POLL: Duration = Duration::from_millis(200);

struct HttpConnection {
    task: JoinHandle<()>,
    has_request: Arc<AtomicBool>,
}

/// Serves `routes` until Ctrl-C.
pub async fn accept(listener: &TcpListener, routes: Router) {
    // The other half of the file descriptors is reserved for reading the run.
    let most_open = getrlimit(Resource::RLIMIT_NOFILE)
        .map_or(64, |(soft, _)| soft / 2)
        .min(MOST_OPEN) as usize;
    let mut open: VecDeque<HttpConnection> = VecDeque::new();
    while interrupt::check().is_ok() {
        match timeout(INTERRUPT_POLL, listener.accept()).await {
            Ok(Ok((stream, _))) => open.push_back(HttpConnection::start(stream, routes.clone())),
            // The client has disconnected, or the machine is short of a resource. Both are
            // transient.
            Ok(Err(_)) => sleep(Duration::from_millis(10)).await,
            Err(_) => {}
        }
        open.retain(|connection| !connection.task.is_finished());
        if open.len() > most_open {
            // Close the oldest idle connection. Recent ones are exempt, because their requests may
            // still be on the way.
            let idle = open
                .iter()
                .take(most_open / 2)
                .position(|connection| !connection.has_request.load(Ordering::Relaxed));
            if let Some(HttpConnection { task, .. }) = open.remove(idle.unwrap_or(0)) {
                task.abort();
                let _ = task.await;
            }
        }
    }
}

impl HttpConnection {
    fn start(stream: TcpStream, routes: Router) -> Self {
        let has_request = Arc::new(AtomicBool::new(false));
        let routes = TowerToHyperService::new(routes);
        let flag = has_request.clone();
        let service = service_fn(move |request| {
            flag.store(true, Ordering::Relaxed);
            routes.call(request)
        });
        let exchange = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(REQUEST_TIMEOUT)
            .keep_alive(false)
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service);
        let task = tokio::spawn(async {
            // A timeout or a disconnected client is not the server's failure.
            let _ = timeout(CONNECTION_TIMEOUT, exchange).await;
        });
        Self { task, has_request }
    }
}
