use std::path::Path;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tempfile::TempDir;
use wiremock::matchers::{any, header, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::*;
use crate::{Data, Server, Setup};

static SHOP: Service = Service::new("Shop", "shop");
const HOUR: Duration = Duration::from_hours(1);
const INSTANT: Duration = Duration::from_millis(50);

struct Rig {
    mock: MockServer,
    home: TempDir,
}

impl Rig {
    async fn new() -> Self {
        Self { mock: MockServer::builder().start().await, home: tempfile::tempdir().unwrap() }
    }

    /// A new `Upstream` has an empty memory, as that of a new process has.
    fn upstream(&self, data: Data, keys: &str) -> Upstream {
        upstream(self.home.path(), data, &format!("url = '{}'\n{keys}", self.mock.uri())).unwrap()
    }

    async fn replies(&self, replies: impl IntoIterator<Item = ResponseTemplate>) {
        for reply in replies {
            Mock::given(any()).respond_with(reply).up_to_n_times(1).mount(&self.mock).await;
        }
    }

    async fn requests(&self) -> usize {
        self.mock.received_requests().await.unwrap().len()
    }
}

fn upstream(home: &Path, data: Data, keys: &str) -> Result<Upstream> {
    setup(home, data, keys)?.upstream(&SHOP)
}

fn setup(home: &Path, data: Data, keys: &str) -> Result<Setup> {
    let file = home.join("config.toml");
    std::fs::write(&file, format!("[cache]\ndir = 'cache'\n[shop]\n{keys}")).unwrap();
    let server = Server {
        name: "mcp-test",
        version: "1",
        about: "",
        examples: &[],
        instructions: "",
        data,
        toolsets: |_| Ok(Vec::new()),
        tool_list: "[]",
    };
    Setup::new(&server, Config::from_parts(Some(file), [])?)
}

fn reply(status: u16, body: &str) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_string(body)
}

async fn price(shop: &Upstream, lifetime: Duration) -> Result<u32> {
    shop.fetch(Request::get(["price"]).cache_for(lifetime), |reply| reply.json::<u32>()).await.map(|price| *price)
}

async fn failure(shop: &Upstream) -> String {
    price(shop, HOUR).await.unwrap_err().to_string()
}

#[tokio::test]
async fn concurrent_misses_share_one_request_and_hits_spend_no_token() {
    let rig = Rig::new().await;
    rig.replies([reply(200, "7").set_delay(INSTANT)]).await;
    let shop = rig.upstream(Data::Private, "rate_limit = ['1/h']");
    assert_eq!(join_all((0..8).map(|_| price(&shop, HOUR))).await, vec![Ok(7); 8]);
    assert_eq!(price(&shop, HOUR).await, Ok(7));
    assert_eq!(rig.requests().await, 1);
    let refusal = price(&shop, Duration::ZERO).await.unwrap_err().to_string();
    assert!(refusal.starts_with("Shop is at its rate limit. Try again in "), "{refusal}");
}

#[tokio::test]
async fn only_public_data_goes_to_disk() {
    for (data, expected) in [(Data::Public, 7), (Data::Private, 8)] {
        let rig = Rig::new().await;
        rig.replies([reply(200, "7"), reply(200, "8")]).await;
        assert_eq!(price(&rig.upstream(data, ""), Duration::MAX).await, Ok(7));
        assert_eq!(price(&rig.upstream(data, ""), Duration::MAX).await, Ok(expected));
        assert_eq!(rig.home.path().join("cache").exists(), data == Data::Public);
    }
}

#[tokio::test]
async fn an_unwritable_cache_folder_costs_only_speed() {
    let rig = Rig::new().await;
    std::fs::write(rig.home.path().join("cache"), "a file in its place").unwrap();
    rig.replies([reply(200, "7")]).await;
    assert_eq!(price(&rig.upstream(Data::Public, ""), HOUR).await, Ok(7));
}

#[tokio::test]
async fn expired_data_is_served_stale_only_if_public_and_is_then_refreshed() {
    for data in [Data::Public, Data::Private] {
        let rig = Rig::new().await;
        rig.replies([reply(200, "7"), reply(200, "<html>"), reply(200, "8")]).await;
        let shop = rig.upstream(data, "");
        price(&shop, INSTANT).await.unwrap();
        tokio::time::sleep(INSTANT * 2).await;

        let call = Call::current();
        let outcome = Arc::clone(&call).scope(price(&shop, INSTANT)).await;
        let notes = call.record().notes.concat();
        if data == Data::Public {
            assert_eq!(outcome, Ok(7));
            assert!(notes.starts_with("Stale data from Shop") && notes.contains("web page"), "{notes}");
        } else {
            assert!(outcome.is_err());
        }
        assert_eq!(price(&shop, INSTANT).await, Ok(8));
    }
}

#[tokio::test]
async fn a_reply_given_no_lifetime_is_never_served_stale() {
    let rig = Rig::new().await;
    rig.replies([reply(200, "not yet"), reply(501, "")]).await;
    let shop = rig.upstream(Data::Public, "");
    let fleeting = |reply: &Reply| {
        reply.cache_for(Duration::ZERO);
        Ok(())
    };
    assert!(shop.fetch(Request::get(["today"]).cache_for(HOUR), fleeting).await.is_ok());
    assert!(shop.fetch(Request::get(["today"]).cache_for(HOUR), fleeting).await.is_err());
}

#[tokio::test]
async fn retries_are_bounded_and_only_for_passing_faults() {
    for (status, tries) in [(500, 3), (503, 3), (501, 1), (404, 1), (401, 1)] {
        let rig = Rig::new().await;
        Mock::given(any()).respond_with(reply(status, "no")).mount(&rig.mock).await;
        assert_eq!(price(&rig.upstream(Data::Private, ""), HOUR).await.unwrap_err().status(), Some(status));
        assert_eq!(rig.requests().await, tries, "{status}");
    }
}

#[tokio::test]
async fn retry_after_is_waited_for_or_passed_on() {
    let rig = Rig::new().await;
    let limited = |seconds: &str| reply(429, "").insert_header("Retry-After", seconds);
    rig.replies([limited("2"), reply(200, "7"), limited("600")]).await;
    let (shop, start) = (rig.upstream(Data::Private, ""), Instant::now());
    assert_eq!(price(&shop, Duration::ZERO).await, Ok(7));
    assert!(start.elapsed() >= Duration::from_secs(2));
    assert!(failure(&shop).await.ends_with("Try again in 10m."));
    assert!(failure(&shop).await.contains("rate limit"));
    assert_eq!(rig.requests().await, 3);
}

#[tokio::test]
async fn credentials_go_to_their_own_origin_and_into_no_error() {
    let (rig, elsewhere) = (Rig::new().await, Rig::new().await);
    let moved = |to: &str| reply(302, "").insert_header("Location", to);
    let authorised =
        Mock::given(path("/new")).and(header("Authorization", "Bearer hunter2")).and(header("X-Key", "open-sesame"));
    authorised.respond_with(reply(200, "7")).mount(&rig.mock).await;
    rig.replies([moved("/new"), moved(&elsewhere.mock.uri()), reply(401, "hunter2 and open-sesame are wrong")]).await;

    let shop = rig.upstream(Data::Private, "token = 'hunter2'\nheaders = { X-Key = 'open-sesame' }");
    assert_eq!(price(&shop, Duration::ZERO).await, Ok(7));
    assert!(failure(&shop).await.contains("was not followed"));
    assert_eq!(elsewhere.requests().await, 0);
    assert!(
        failure(&shop)
            .await
            .starts_with("Shop answered HTTP 401 Unauthorized: *** and *** are wrong. The token or password is wrong")
    );
}

#[tokio::test]
async fn a_login_in_the_url_is_sent_and_never_shown() {
    let rig = Rig::new().await;
    Mock::given(header("Authorization", "Basic YW5hOnBAc3M=")).respond_with(reply(200, "7")).mount(&rig.mock).await;
    let url = format!("url = '{}/'", rig.mock.uri().replace("://", "://ana:p%40ss@"));
    let shop = upstream(rig.home.path(), Data::Private, &url).unwrap();
    assert_eq!(price(&shop, HOUR).await, Ok(7));
    assert_eq!(shop.base_url().unwrap(), rig.mock.uri());
}

#[cfg(unix)]
#[tokio::test]
async fn a_socket_is_reached_and_its_reply_streamed() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let rig = Rig::new().await;
    let socket = rig.home.path().join("shop.sock");
    let listener = tokio::net::UnixListener::bind(&socket).unwrap();
    tokio::spawn(async move {
        let (mut connection, _) = listener.accept().await.unwrap();
        assert!(connection.read(&mut [0; 1024]).await.unwrap() > 0);
        connection.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nfirst").await.unwrap();
    });
    let shop = setup(rig.home.path(), Data::Private, "")
        .unwrap()
        .connector()
        .connect(&SHOP, Instance::at_socket("Shop", &socket))
        .unwrap();
    let mut stream = shop.stream(Request::get(["log"])).await.unwrap();
    assert_eq!(stream.chunk().await.unwrap().unwrap(), "first");
    assert!(stream.chunk().await.unwrap_err().to_string().contains("cut off"));
}

#[tokio::test]
async fn bad_settings_fail_at_start_and_missing_ones_at_use() {
    let home = tempfile::tempdir().unwrap();
    let cases = [
        ("url = 'localhost:9090'", "line 4, [shop]: `url` must be an address"),
        ("url = 'http://localhost'\nrate_limit = ['3']", "line 5, [shop]: `rate_limit` must be a list"),
        ("url = 'http://localhost'\nca_file = 'config.toml'", "`ca_file` holds no PEM certificate"),
        ("url = 'http://localhost'\ntoken = '''a\nb'''", "`token` has a character"),
    ];
    for (keys, expected) in cases {
        let error = upstream(home.path(), Data::Private, keys).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let message = failure(&upstream(home.path(), Data::Private, "").unwrap()).await;
    assert!(message.starts_with("Shop is not configured. Add a [shop] section") && message.ends_with("config.toml."));
}

#[tokio::test]
async fn parsed_values_stay_inside_the_memory_cap() {
    let rig = Rig::new().await;
    Mock::given(any()).respond_with(reply(200, &"x".repeat(1_000_000))).mount(&rig.mock).await;
    // Values may take 48 of the default 64 MB, and each reply counts for 20.
    let shop = rig.upstream(Data::Private, "");
    let page = async |number| shop.fetch(Request::get([number]).cache_for(HOUR).growing(20), |_| Ok(())).await.unwrap();
    for number in [1, 2, 3, 3] {
        page(number).await;
    }
    assert_eq!(rig.requests().await, 3);
    page(1).await;
    assert_eq!(rig.requests().await, 4);
}

#[tokio::test]
async fn an_entry_dated_in_the_future_is_fetched_again() {
    let rig = Rig::new().await;
    rig.replies([reply(200, "1"), reply(200, "2")]).await;
    assert_eq!(price(&rig.upstream(Data::Public, ""), HOUR).await.unwrap(), 1);
    disk::rewrite_all(&rig.home.path().join("cache"), |stored| {
        stored.fetched_at += 365 * 24 * HOUR;
        stored.expires_at += 365 * 24 * HOUR;
    })
    .unwrap();
    assert_eq!(price(&rig.upstream(Data::Public, ""), HOUR).await.unwrap(), 2);
}
