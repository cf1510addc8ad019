//! Log lines with a random secret in them, in every shape and wrapping that is masked.

use fastrand::Rng;
use serde_json::json;

/// `§` is a password, which may hold punctuation; `¶` a token; `¤` any text, escaped as inside double quotes.
const SHAPES: &str = r#"password=§
DB_PASSWORD=§ started
PGPASSWORD=§ psql
SMTP_PW=§
password1=§
password_confirmation=§
user[password]=§
user%5Bpassword%5D=¶&user%5Bname%5D=ana
[password] => §
  db.password = §
clientSecret: §
PresharedKey = ¶=
STRIPE_KEY=¶
stripe_key=¶
TOKEN_FOR_CI=¶
Invalid API key: ¶
password="¤" user=ana
{"password":"¤","user":"ana"}
{"tokens": ["¶", "¶"]}
{"api_key":["¤"]}
{"name":"DB_PASSWORD","value":"¤"}
{Name:DB_PASSWORD Value:¶}
{'password': b'¶'}
Settings(password=SecretStr('¶'))
Db { password: Some("¤") }
["password"]=> string(12) "¤"
:password=>"¤"
[(b'authorization', b'Bearer ¶')]
map[Authorization:[Bearer ¶]]
["--password", "¤"]
<password>¶</password>
<add key="Password" value="¶"/>
Server=db;Password=§;Database=shop
Authorization: Bearer 12|¶
Authorization: Api-Key ¶
authorization: SSWS ¶
Authorization: SomeScheme ¶
Authorization: ¶
Proxy-Authorization: Basic ¶==
Authorization: Digest username="ana", response="¶"
Authorization: AWS4-HMAC-SHA256 Credential=¶/20260101/s3, SignedHeaders=host, Signature=¶
X-Auth-Token: Bearer ¶
X-Api-Key: ¶
sent bearer ¶ upstream
Cookie: theme=dark; sid=¶
postgres://app:§@db:5432/shop
postgres://app:a/b-¶@db
postgres:\/\/app:¶@db
smtp://ana@example.org:¶@mail:587
redis://:¶@cache
https://¶@git.example/repo.git
https://¶:x-oauth-basic@git.example
next=postgres%3A%2F%2Fapp%3A¶%40db
app:¶@tcp(db:3306)/shop
gotify://push.example/¶
tgram://123456:¶/42
GET /announce.php?passkey=¶ HTTP/1.1
GET /rest/ping.view?u=bob&p=¶&v=1.16
GET /library?X-Plex-Token=¶&page=2
GET /blob?sv=2024&sig=¶
next=%2F%3Fapi_key%3D¶
https://discord.com/api/webhooks/123/¶
https://hooks.slack.com/services/T00000000/B00000000/¶
run --db-password § -v
run --token="¤"
docker login -u ana -p § registry.example
curl -su ana:§ localhost
mysql -u root -p§ shop
redis-cli -h cache -a § ping
requirepass §
ALTER ROLE app PASSWORD '¶'
CREATE USER app IDENTIFIED BY '¶'
Your admin password is §
A temporary password is provided for this session: §
A temporary password is generated for root@localhost: §
Password for user admin was reset to §
generated random password is '¶'
using token ¶
got ghp_¶
got glpat-¶
got sk-ant-api03-¶
got eyJ¶.eyJ¶.¶
-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n¶\n-----END RSA PRIVATE KEY-----
-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n¶\n-----END PGP PRIVATE KEY BLOCK-----"#;

const WRAPPINGS: [fn(&str) -> String; 7] = [
    str::to_owned,
    |line| format!("2026-01-31 03:00:00,123 ERROR [main] app: {line}"),
    |line| format!("\x1b[31mERR\x1b[0m ({line}) and on"),
    |line| format!("level=error msg={} n=1", json!(line)),
    |line| json!({"level": "error", "msg": line, "n": 1}).to_string(),
    |line| json!({"log": json!({"level": "error", "msg": line}).to_string()}).to_string(),
    |line| format!("ValueError('{}')", line.replace('\\', "\\\\").replace('\'', "\\'")),
];

pub(super) struct Planted {
    pub line: String,
    /// The stretches of letters and digits that the secret is made of.
    pub parts: Vec<String>,
}

pub(super) fn planted(seed: u64) -> Vec<Planted> {
    let mut random = Rng::with_seed(seed);
    let mut plant = |shape: &str, wrap: fn(&str) -> String| {
        let (mut line, mut parts) = (String::new(), Vec::new());
        for c in shape.chars() {
            let between = match c {
                '¶' => "-_",
                '§' => "!#$%&*+,-./:;<>?@^_|~ñ",
                '¤' => "\"'\\ ,;&={}[]()ñ",
                _ => {
                    line.push(c);
                    continue;
                }
            };
            let [first, second] =
                [(); 2].map(|()| (0..12).map(|_| random.alphanumeric()).chain(['7', 'Q']).collect::<String>());
            let mark = random.choice(between.chars().collect::<Vec<_>>()).unwrap();
            let escape = if "\"\\".contains(mark) { "\\" } else { "" };
            line.push_str(&[first.as_str(), escape, &mark.to_string(), &second].concat());
            parts.extend([first, second]);
        }
        Planted { line: wrap(&line), parts }
    };
    SHAPES.lines().flat_map(|shape| WRAPPINGS.map(|wrap| plant(shape, wrap))).collect()
}
