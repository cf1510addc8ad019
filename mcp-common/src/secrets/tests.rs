use super::*;

#[test]
fn credentials_are_masked() {
    let cases = [
        ("postgres://app:p@ss@db:5432/x", "postgres://app:***@db:5432/x"),
        ("redis://:hunter2@cache", "redis://:***@cache"),
        ("GET /a?api_key=abc123&page=2", "GET /a?api_key=***&page=2"),
        (r#"{"password": "two words", "user": "ana"}"#, r#"{"password": ***, "user": "ana"}"#),
        ("DB_PASSWORD=hunter2 started", "DB_PASSWORD=*** started"),
        ("Authorization: Basic YW5hOng=", "Authorization: Basic ***"),
        ("sent Bearer abc123def456", "sent Bearer ***"),
        ("run --password hunter2 -v", "run --password *** -v"),
        ("Authorization: Bearer 12|abcdef sent", "Authorization: Bearer *** sent"),
        ("Authorization: Custom abcdef sent", "Authorization: *** sent"),
        (r#"Authorization: Digest username="a", response="b" sent"#, "Authorization: Digest *** sent"),
        ("{'password': b'x', 'user': 'ana'}", "{'password': ***, 'user': 'ana'}"),
        (r#"Db { password: Some("x"), port: 1 }"#, "Db { password: Some(***), port: 1 }"),
        ("Server=db;Password=a;b;User Id=sa", "Server=db;Password=***;User Id=sa"),
        (r#"{"msg":"token=abc","n":1}"#, r#"{"msg":"token=***","n":1}"#),
        (r#""GET /?token=abc" 200"#, r#""GET /?token=***" 200"#),
        ("Your admin password is hunter2.", "Your admin password is ***."),
        ("The default password is changeme", "The default password is ***"),
        ("failed to log in with password: hunter for ana", "failed to log in with password: *** for ana"),
        ("failed to verify token: a1b2c3d4e5 is stale", "failed to verify token: *** is stale"),
        ("SMTP_PASS=abcd efgh ijkl mnop", "SMTP_PASS=***"),
        ("got eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln back", "got *** back"),
    ];
    for (text, masked) in cases {
        assert_eq!(mask_secrets(text), masked);
        assert_eq!(mask_secrets(masked), masked);
    }
}

#[test]
fn no_part_of_a_credential_is_left_in_any_form() {
    let forms = r#"{"password":"a\"hunter2"}
            {"password":["hunter2"]}
            {\"token\":\"a hunter2\"}
            password="hunter2
            'password' => 'hunter2'
            user=ana pass=hunter2
            SECRET_KEY_BASE=hunter2
            AccountKey=hunter2==;x
            GET /maps?key=hunter2
            next=%2F%3Ftoken%3Dhunter2
            {"auth": "hunter2"}
            Cookie: theme=dark; sid=hunter2
            Authorization: ApiKey hunter2
            amqp://app:ab/hunter2@mq
            app:hunter2@tcp(db:3306)/shop
            curl -s -u ana:hunter2 localhost
            mysqldump -u root -phunter2 shop
            redis-server --requirepass hunter2
            run --db-password 'a hunter2'
            ALTER ROLE app PASSWORD 'hunter2'
            CREATE USER app IDENTIFIED BY 'hunter2'
            <password>hunter2</password>
            https://hooks.slack.com/services/T00000000/B00000000/hunter2
            https://api.telegram.org/bot123:hunter2hunter2/send
            -----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----
            Config{namespace='a', secret='hunter2'}
            kube_pod_info{pod='a'} Config{secret='hunter2'}
            up{client_secret='hunter2-tls'}"#;
    for text in forms.lines() {
        let masked = mask_secrets(text);
        assert!(!masked.contains("hunter2"), "{masked}");
        assert_eq!(mask_secrets(&masked), masked);
    }
}

#[test]
fn talk_about_credentials_is_left_alone() {
    for text in [
        "password authentication failed for ana@example.org",
        "the bearer token expired",
        "tokens_total=5",
        "cannot refresh token: connection refused",
        "Access denied (using password: YES)",
        "http://registry:5000/app@sha256:ab bypass=1",
        "{namespace='web', secret='my-tls'}",
        "kube_secret_info{namespace='web', secret='db-login'}",
        "failed to get token: timeout after 30s",
        "failed to read password: EOF",
        "credentials: 403 Forbidden",
        "secret: AccessDenied",
        "token: invalid_grant",
        r#"could not fetch the access token: Post "https://id.example/token": i/o timeout"#,
        r#"failed to sync secret: secrets "db" not found"#,
        "error getting credentials: exec: not found",
        "sudo: ann : PWD=/srv/app ; USER=root ; COMMAND=/bin/ls",
        "Authorization: failed for user bob",
        "secret=db-credentials not found",
        "tests pass: 41 fail: 2",
        "--- PASS: TestLogin (0.01s)",
        "Failed password for root from 192.0.2.1 port 22 ssh2",
        "the password is incorrect",
        "Invalid username or password for user: admin1",
        "Token is invalid! IP: 192.0.2.1",
        r#""GET /../etc/passwd HTTP/1.1" 400"#,
        r#"{"limiter_tokens":30,"Authorization":[],"signature":"ET EXPLOIT Apache 2.4.49"}"#,
        "connecting to spark://CoarseGrainedScheduler@192.0.2.1:48069",
        "Your password is too short",
        "token is expired by 1h2m3s",
        r#"msg="Enter password:" user="ana""#,
        r#"{"password": "", "token": null, "secret": {"name": "db"}}"#,
        "POSTGRES_PASSWORD_FILE=/run/secrets/db token_type=Bearer max_tokens=4096",
        "duplicate key: 550e8400-e29b-41d4 cache_key=user1234abcd PUBLIC_KEY=abc",
        r#"up{token=~"a.*"} and token::refresh"#,
        "https://social.example/@ana http://[::1]:80/a@b http://host:8080/u/ana@example.org",
        "npm_config_registry_of_the_team sk-learn-is-not-a-token",
        "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "task-queue-consumer-production",
    ] {
        assert_eq!(mask_secrets(text), text);
    }
}

#[test]
fn a_key_is_masked_line_by_line_and_other_lines_stay() {
    let mut block = KeyBlock::default();
    let lines = [
        ("app | -----BEGIN PGP PRIVATE KEY BLOCK-----", None),
        ("app | lQOYBGx2", Some("app | ***")),
        ("db | ERROR disk full", None),
        ("app | =Ab1c", Some("app | ***")),
        ("app | -----END PGP PRIVATE KEY BLOCK-----", None),
        ("app | request aB3d", None),
    ];
    for (line, masked) in lines {
        assert_eq!(block.masked(line).as_deref(), masked);
    }
}

/// Each would take minutes if a name were judged by the whole rest of the line.
#[test]
fn a_long_line_of_clues_is_read_once() {
    for clue in ["stripe_key=", "token=/etc/", "token \"", "a://b:", "mysql ", "sk-", "password=\"\"\""] {
        let line = clue.repeat(100_000 / clue.len()) + " password=hunter2";
        assert!(!mask_secrets(&line).contains("hunter2"), "{clue}");
    }
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_masked(
        parts in proptest::collection::vec(
            r#"password|_key|Authorization|cookie|://|@|ñ|%3F|%|\\u0026|[\\"':=&;, \[({]|is|Bearer|eyJ|\PC"#,
            0..20,
        ),
    ) {
        let text = parts.concat();
        let masked = mask_secrets(&text);
        proptest::prop_assert!(masked == text || masked.contains(MASK));
    }
}
