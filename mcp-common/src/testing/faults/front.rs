//! Stands between the binary and a sound mock, and fails on demand in ways that a mock cannot.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio::net::TcpSocket;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::replies::{self, Sound};
use super::table::STALLS;
use super::{CREDENTIAL, Fault};
use crate::net::client_builder;

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    fault: Option<Fault>,
    /// Whether a request has met the present fault.
    pub(super) is_met: bool,
    pub(super) saw_credential: bool,
    pub(super) stalled: usize,
    /// How many of the stalled connections the binary has closed.
    pub(super) abandoned: usize,
}

struct Shared {
    mock: String,
    /// Only the paths that end so fail.
    target: &'static str,
    client: reqwest::Client,
    /// Where redirects lead. It accepts nothing, so a connection to it stays queued.
    elsewhere: TcpListener,
    state: watch::Sender<State>,
}

pub(super) struct Front {
    shared: Arc<Shared>,
    /// Keeps the port ours while nothing listens on it.
    port: TcpSocket,
    /// Takes the port's place.
    socket: Option<PathBuf>,
    listening: Option<JoinHandle<()>>,
}

impl Front {
    pub(super) fn start(mock: &str, target: &'static str, socket: Option<PathBuf>) -> Self {
        let client = client_builder(None, false).expect("no TLS").build().expect("a client");
        let elsewhere = TcpListener::bind("127.0.0.1:0").expect("a free port");
        elsewhere.set_nonblocking(true).expect("a socket");
        let shared = Shared { mock: mock.to_owned(), target, client, elsewhere, state: watch::Sender::default() };
        let mut front =
            Self { shared: Arc::new(shared), port: bound(([127, 0, 0, 1], 0).into()), socket, listening: None };
        front.listen();
        front
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.port.local_addr().expect("a bound socket")
    }

    pub(super) fn state(&self) -> watch::Receiver<State> {
        self.shared.state.subscribe()
    }

    pub(super) fn was_redirect_followed(&self) -> bool {
        self.shared.elsewhere.accept().is_ok()
    }

    /// With `None` the service is well again, and answers the requests that stalled before their headers.
    pub(super) async fn set(&mut self, fault: Option<Fault>) {
        let refuses = fault == Some(Fault::Refused);
        self.shared.state.send_modify(|state| (state.fault, state.is_met) = (fault, refuses));
        if let Some(listening) = self.listening.take_if(|_| refuses) {
            listening.abort();
            listening.await.ok();
        } else if !refuses && self.listening.is_none() {
            self.listen();
        }
    }

    fn listen(&mut self) {
        let shared = Arc::clone(&self.shared);
        self.listening = Some(match &self.socket {
            #[cfg(unix)]
            Some(path) => {
                std::fs::remove_file(path).ok();
                let listener = tokio::net::UnixListener::bind(path).expect("a socket");
                tokio::spawn(async move {
                    while let Ok((connection, _)) = listener.accept().await {
                        tokio::spawn(Arc::clone(&shared).serve(connection));
                    }
                })
            }
            _ => {
                let listener = bound(self.address()).listen(128).expect("the port is ours");
                tokio::spawn(async move {
                    while let Ok((connection, _)) = listener.accept().await {
                        tokio::spawn(Arc::clone(&shared).serve(connection));
                    }
                })
            }
        });
    }
}

fn bound(address: SocketAddr) -> TcpSocket {
    let socket = TcpSocket::new_v4().expect("a socket");
    socket.set_reuseaddr(true).expect("a socket");
    #[cfg(unix)]
    socket.set_reuseport(true).expect("a socket");
    socket.bind(address).expect("a free port");
    socket
}

impl Shared {
    async fn serve(self: Arc<Self>, connection: impl AsyncRead + AsyncWrite + Unpin) -> io::Result<()> {
        let (mut connection, mut head) = (BufReader::new(connection), String::new());
        while connection.read_line(&mut head).await? > "\r\n".len() {}
        let Some(asked) = head.split(' ').nth(1) else { return Ok(()) };
        let is_target = asked.split('?').next().is_some_and(|path| path.ends_with(self.target));
        let fault = self.state.borrow().fault.filter(|_| is_target);
        let stalls = fault.is_some_and(|fault| STALLS.contains(&fault));
        self.state.send_modify(|state| {
            state.is_met |= fault.is_some();
            state.saw_credential |= head.contains(CREDENTIAL);
            state.stalled += usize::from(stalls);
        });

        let accept = head.lines().find_map(|line| line.strip_prefix("accept: ")).unwrap_or("*/*");
        let request = self.client.get(format!("{}{asked}", self.mock)).header("accept", accept);
        let reply = request.send().await.map_err(io::Error::other)?;
        let sound =
            Sound { status: reply.status().as_u16(), body: reply.bytes().await.map_err(io::Error::other)?.into() };
        let elsewhere = format!("http://{}", self.elsewhere.local_addr()?);
        let sent = replies::send(&mut connection, &sound, fault, &elsewhere).await;
        if !stalls {
            return sent;
        }
        let mut state = self.state.subscribe();
        let recovery = async { state.wait_for(|state| state.fault.is_none()).await.is_ok() };
        tokio::select! {
            _ = connection.read_u8() => self.state.send_modify(|state| state.abandoned += 1),
            true = recovery, if fault == Some(Fault::StallBeforeHeaders) => {
                replies::send(&mut connection, &sound, None, &elsewhere).await?;
            }
        }
        Ok(())
    }
}
