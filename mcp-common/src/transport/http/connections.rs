//! Accepts connections, bounds their number and their silences, and winds them down.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::places::{Place, Places};
use super::routes::{Reached, last_reply};
use crate::config::HttpSettings;

const MAX_HEADER_BYTES: usize = 64 << 10;
/// Connections past the limit that are being told so. Any more close the oldest of them without a word.
const MOST_TURNED_AWAY: usize = 64;
const TIME_TO_TURN_AWAY: Duration = Duration::from_secs(2);
const TIME_TO_LINGER: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);
const FULL: &str = "Too many connections are open. Try again later, or raise `max_connections` in [http].";

pub(super) struct Connections {
    served: Lane,
    turned_away: Lane,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

#[derive(Clone)]
struct Lane {
    router: Router,
    places: Places,
    /// For a request's headers. It also runs while a connection is idle.
    read_timeout: Duration,
}

impl Connections {
    pub(super) fn new(router: Router, settings: &HttpSettings) -> Self {
        let lane = |router, places, read_timeout| Lane { router, places: Places::new(places), read_timeout };
        let refuse = Router::new().fallback(async || last_reply(StatusCode::SERVICE_UNAVAILABLE, FULL));
        Self {
            served: lane(router, settings.max_connections, Duration::from_secs(settings.read_timeout_seconds)),
            turned_away: lane(refuse, MOST_TURNED_AWAY, TIME_TO_TURN_AWAY),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        }
    }

    /// Never ends. Dropping it closes the port.
    pub(super) async fn accept(&self, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => self.start(stream),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    }

    fn start(&self, stream: TcpStream) {
        let free =
            [&self.served, &self.turned_away].into_iter().find_map(|lane| Some((lane.places.take()?, lane.clone())));
        let Some((place, lane)) = free else { return };
        let stopping = self.stopping.clone();
        self.tasks.spawn(async move {
            let place = Arc::new(place);
            if let Some(Err(error)) = place.lost.run_until_cancelled(lane.serve(stream, &place, &stopping)).await {
                tracing::debug!(%error, "connection ended");
            }
        });
    }

    /// Idle connections close now, and the others after their answer.
    pub(super) fn take_no_more_requests(&self) {
        self.stopping.cancel();
        self.tasks.close();
    }

    pub(super) async fn closed(&self) {
        self.tasks.wait().await;
    }
}

impl Lane {
    async fn serve(
        self,
        mut stream: TcpStream,
        place: &Arc<Place>,
        stopping: &CancellationToken,
    ) -> std::io::Result<()> {
        // An answer is several small writes, which would otherwise wait for the client's delayed ACK.
        stream.set_nodelay(true)?;
        let reached = Reached(stream.local_addr()?.ip());
        let router = TowerToHyperService::new(self.router);
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(reached);
            request.extensions_mut().insert(Arc::downgrade(place));
            router.call(request)
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(self.read_timeout).max_header_size(MAX_HEADER_BYTES);
        {
            let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), service));
            if let Some(ended) = stopping.run_until_cancelled(connection.as_mut()).await {
                ended.map_err(std::io::Error::other)?;
            } else {
                connection.as_mut().graceful_shutdown();
                return connection.await.map_err(std::io::Error::other);
            }
        }
        // Closing on a client that is still sending resets the connection, and it would never read its 401 or 413.
        let mut nowhere = tokio::io::sink();
        stopping.run_until_cancelled(timeout(TIME_TO_LINGER, tokio::io::copy(&mut stream, &mut nowhere))).await;
        Ok(())
    }
}
