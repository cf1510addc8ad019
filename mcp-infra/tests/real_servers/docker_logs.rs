use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::json;

use crate::dockerd::Dockerd;
use crate::sandbox;

const ACCESS_LOG: &str = r#"for n in $(seq 3000); do
  case $n in *00) status=404;; *7) status=304;; *) status=200;; esac
  case $n in *1) page="GET /error.html";; *2) page="POST /api/orders/$n?token=abc$n";; *) page="GET /items/$n";; esac
  echo "10.0.$((n % 7)).$((n % 250)) - - [31/Jan/2026:03:00:00 +0000] \"$page HTTP/1.1\" $status $n \"-\" \"Mozilla/5.0 (X11; Linux x86_64)\""
  if [ $n = 1234 ]; then echo "ERROR lost postgres://app:hunter2@db/shop" >&2; fi
done"#;
const CRASH: &str =
    r#"echo 'Traceback (most recent call last):'; echo '  File "job.py", line 9'; echo "KeyError: 'id'"; exit 1"#;

#[tokio::test]
#[ignore = "needs dockerd"]
async fn one_error_among_thousands_of_lines_is_seen() {
    let dockerd = Dockerd::start();
    let in_shop = ["--label", "com.docker.compose.project=shop"];
    dockerd.run("web", &in_shop, ACCESS_LOG);
    dockerd.run("job", &[&in_shop[..], &["-t"]].concat(), CRASH);
    dockerd.run("mute", &["--log-driver", "none"], "sleep 900");
    dockerd.run("idle", &[], "sleep 900");
    dockerd.run("flood", &[], "seq 50000");
    for name in ["web", "job", "flood"] {
        dockerd.wait_for(name, "{{.State.Status}}", "exited");
    }
    let sandbox = sandbox().env("DOCKER_HOST", dockerd.host()).config("[server]\ncall_timeout_seconds = 300");
    let mut session = sandbox.start(Era::Stateless).await;

    let web = session.answer("get_logs", json!({"container": "web"})).await;
    assert!(chars(&web) < 2000, "{web}");
    assert_mentions(web["summary"].clone(), &["Read 3001 lines", "1 error", "ERROR lost postgres://app:***@db/shop"]);
    let counts: Vec<_> = rows(&web["patterns"]).iter().map(|pattern| pattern["count"].clone()).collect();
    assert_eq!(counts, [1, 30, 300, 2670]);

    let shop = session.answer("get_logs", json!({"project": "shop", "errors_only": true})).await;
    assert_eq!(rows(&shop["patterns"]).len(), 2);
    assert_mentions(shop, &["Errors are in job and web", "KeyError: 'id'", "job.py"]);

    let found = session.answer("get_logs", json!({"container": "web", "contains": "ORDERS/2992", "raw": true})).await;
    assert_mentions(rows(&found["lines"])[0].clone(), &["/api/orders/2992?token=*** HTTP"]);
    let earlier = session.answer("get_logs", json!({"container": "web", "until": "1d"})).await;
    assert_eq!(earlier["lines_read"], 0);

    // Three of the five have stopped.
    let all = session.answer("get_logs", json!({})).await;
    assert_mentions(
        all.clone(),
        &["5 containers", "Errors are in job and web", "Could not read mute", r#""complete":false"#],
    );
    // Each of the five gets its share of the 200,000 lines.
    assert_mentions(all, &["Only the newest 40000 lines of flood", "50000"]);
}
