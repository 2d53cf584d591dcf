//! Accepting connections, so that no number of idle or slow ones shuts out a reader.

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

/// How long a client may take to send its request, and to be done altogether.
const REQUEST_TIME: Duration = Duration::from_secs(10);
const CONNECTION_TIME: Duration = Duration::from_secs(300);
const MOST_OPEN: u64 = 4096;
/// How often it looks up for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(200);

struct Connection {
    task: JoinHandle<()>,
    has_asked: Arc<AtomicBool>,
}

/// Serves `routes` until Ctrl-C.
pub async fn accept(listener: &TcpListener, routes: Router) {
    // The other half of the descriptors is for reading the run.
    let room = getrlimit(Resource::RLIMIT_NOFILE)
        .map_or(64, |(soft, _)| soft / 2)
        .min(MOST_OPEN) as usize;
    let mut open: VecDeque<Connection> = VecDeque::new();
    while interrupt::check().is_ok() {
        match timeout(PATIENCE, listener.accept()).await {
            Ok(Ok((stream, _))) => open.push_back(Connection::start(stream, routes.clone())),
            // The client has gone, or the machine is short of something. Either passes.
            Ok(Err(_)) => sleep(Duration::from_millis(10)).await,
            Err(_) => {}
        }
        open.retain(|it| !it.task.is_finished());
        if open.len() > room {
            // The oldest idle one goes, unless it is so new that its request may be on the way.
            let idle = open
                .iter()
                .take(room / 2)
                .position(|it| !it.has_asked.load(Ordering::Relaxed));
            if let Some(Connection { task, .. }) = open.remove(idle.unwrap_or(0)) {
                task.abort();
                let _ = task.await;
            }
        }
    }
}

impl Connection {
    fn start(stream: TcpStream, routes: Router) -> Self {
        let has_asked = Arc::new(AtomicBool::new(false));
        let routes = TowerToHyperService::new(routes);
        let flag = has_asked.clone();
        let service = service_fn(move |request| {
            flag.store(true, Ordering::Relaxed);
            routes.call(request)
        });
        let exchange = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(REQUEST_TIME)
            .keep_alive(false)
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service);
        // A reader that has gone is no failure of ours.
        Self {
            task: tokio::spawn(async { drop(timeout(CONNECTION_TIME, exchange).await) }),
            has_asked,
        }
    }
}
