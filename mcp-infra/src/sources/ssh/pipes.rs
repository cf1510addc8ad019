//! HTTP to another machine's Docker engine, over the input and output of a few runs of `ssh`.

use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{HOST, HeaderValue};
use hyper_util::rt::TokioIo;
use mcp_common::{Error, Result};
use tokio::sync::oneshot;
use url::Position;

use super::commands::ENGINE;
use super::pool::{Place, Pool};
use super::process::{Login, Process};

pub(crate) const MOST_PIPES: usize = 4;
/// A reply that nobody waits for any more is worth this long, since its pipe is then good for the next request.
const LONGEST_ABANDONED: Duration = Duration::from_secs(3);

struct Pipe {
    sender: SendRequest<String>,
    _process: Process,
}

#[derive(Clone)]
pub(crate) struct Pipes {
    login: Login,
    command: String,
    pool: Arc<Pool<Pipe>>,
}

impl Pipes {
    /// `socket` is the operator's, and has only characters that mean nothing to a shell.
    pub(crate) fn new(login: Login, socket: Option<&str>) -> Self {
        let docker = socket.map_or_else(|| "docker".to_owned(), |socket| format!("docker --host=unix://{socket}"));
        Self { login, command: ENGINE.replacen("docker", &docker, 1), pool: Pool::new(MOST_PIPES) }
    }

    /// Only a request without a body.
    pub(crate) async fn send(self, request: reqwest::Request) -> Result<reqwest::Response> {
        let place = self.pool.place().await?;
        let (reply, replied) = oneshot::channel();
        tokio::spawn(self.serve(request, place, reply));
        let response = replied.await.map_err(Error::internal)??;
        Ok(response.map(reqwest::Body::wrap).into())
    }

    /// Lasts until the reply has been read to its end.
    async fn serve(
        self,
        request: reqwest::Request,
        place: Place<Pipe>,
        mut reply: oneshot::Sender<Result<hyper::Response<Incoming>>>,
    ) {
        let abandoned = async {
            reply.closed().await;
            tokio::time::sleep(LONGEST_ABANDONED).await;
        };
        let outcome = tokio::select! {
            outcome = self.exchange(&request, &place) => outcome,
            () = abandoned => return place.close_idle(),
        };
        match outcome {
            Ok((response, mut pipe)) => {
                reply.send(Ok(response)).ok();
                if pipe.sender.ready().await.is_ok() {
                    place.keep(pipe);
                }
            }
            Err(error) => drop(reply.send(Err(error))),
        }
    }

    /// A kept pipe that has died, as when the engine restarts, gives way to a new one.
    async fn exchange(
        &self,
        request: &reqwest::Request,
        place: &Place<Pipe>,
    ) -> Result<(hyper::Response<Incoming>, Pipe)> {
        let message = || {
            let mut message = hyper::Request::get(&request.url()[Position::BeforePath..]).body(String::new())?;
            message.headers_mut().clone_from(request.headers());
            message.headers_mut().insert(HOST, HeaderValue::from_static("docker"));
            Ok::<_, hyper::http::Error>(message)
        };
        while let Some(mut pipe) = place.take_idle() {
            if let Ok(response) = pipe.sender.send_request(message().map_err(Error::internal)?).await {
                return Ok((response, pipe));
            }
        }
        let (process, input, output) = self.login.start(&self.command)?;
        let (mut sender, connection) =
            http1::handshake(TokioIo::new(tokio::io::join(output, input))).await.map_err(Error::internal)?;
        tokio::spawn(connection);
        match sender.send_request(message().map_err(Error::internal)?).await {
            Ok(response) => Ok((response, Pipe { sender, _process: process })),
            Err(error) if error.is_parse() => {
                let problem = "sent something else than its engine's reply over ssh. Does the login print a greeting?";
                Err(Error::service(&self.login.name, problem))
            }
            Err(_) => Err(process.failure(&self.login).await),
        }
    }
}
