use crate::model::logs::digest::Wanted;
use crate::model::logs::digest::tests::digest;

/// Each as "count: template (values)".
fn patterns(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let patterns = digest(Wanted::default(), lines).patterns.ranked().into_iter();
    patterns.map(|one| format!("{}: {} ({})", one.count, one.template, one.values.unwrap_or_default())).collect()
}

fn times(count: usize, line: &str) -> impl Iterator<Item = String> {
    std::iter::repeat_n(line.to_owned(), count)
}

/// A different word without digits for each number.
fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')).collect()
}

#[test]
fn numbers_and_names_fold_but_a_few_wordings_stay_apart() {
    let logins = (0..50).map(|n| format!("user {} logged in after {n}ms", word(n)));
    let others = ["link to db is up", "link to db is up", "link to db is down", "ERROR disk 3 is full"];
    assert_eq!(
        patterns(others.map(String::from).into_iter().chain(logins)),
        [
            "1: ERROR disk 3 is full ()",
            "1: link to db is down ()",
            "2: link to db is up ()",
            "50: user <*> logged in after <*> (user (50 values); after (50 values))"
        ]
    );
}

#[test]
fn a_rare_wording_has_its_own_row_wherever_it_comes_among_endless_names() {
    for rare_at in [0, 20, 2999] {
        let cause = |n| if n == rare_at { "corruption" } else { "timeout" };
        let found =
            patterns((0..3000).map(|n| format!("ERROR job {} was not completed because of {}", word(n), cause(n))));
        assert_eq!(found.len(), 2, "{found:?}");
        assert!(found[0].starts_with("1: ") && found[0].contains("corruption"), "{found:?}");
        assert!(found[1].starts_with("2999: ERROR job <*> was not completed because of timeout"), "{found:?}");
    }
}

#[test]
fn a_rare_word_is_seen_among_many_frequent_ones_in_its_place() {
    for frequent in [8, 50] {
        let lines = (0..frequent * 20).map(|n| format!("ERROR the backup ended in {}", word(n % frequent)));
        let found = patterns(times(1, "ERROR the backup ended in corruption").chain(lines));
        assert!(
            found[0].starts_with("1: ERROR the backup ended in corruption") || found[0].contains("corruption ×1"),
            "{found:?}"
        );
    }
}

#[test]
fn a_difference_in_a_field_a_cause_or_the_end_of_a_long_line_is_not_lost() {
    let field = |host| format!(r#"{{"time":"2026-01-31T03:00:00Z","level":"error","msg":"gone","host":"{host}"}}"#);
    assert_eq!(patterns(times(9, &field("alpha")).chain([field("beta")])), ["10: gone (host alpha ×9, beta ×1)"]);
    let long = |end| format!("ERROR {} {end}", "word ".repeat(90));
    assert_eq!(patterns(times(9, &long("timeout")).chain([long("corruption")])).len(), 2);
    let dotnet = |message| format!("fail: Shop.Worker[0]\n      {message}");
    assert_eq!(patterns(times(9, &dotnet("timeout")).chain([dotnet("corruption")])).len(), 2);
}

#[test]
fn a_few_numbers_are_counted_and_times_pids_and_client_ports_are_not() {
    let line = |n: usize| {
        let code = if n == 0 { 137 } else { 1 };
        format!(
            "Jan 31 03:00:{:02} box job[{}]: ERROR peer 10.0.0.1:{} left with code {code}",
            n / 3,
            n / 3,
            4000 + n / 3
        )
    };
    let found = patterns((0..30).map(line));
    assert!(found.len() == 1 && found[0].ends_with("(code 1 ×29, 137 ×1)"), "{found:?}");
}

#[test]
fn requests_fold_by_status_and_name_their_clients_and_paths() {
    let line = |client, path| format!("{client} - - [31/Jan/2026:03:00:00 +0000] \"POST {path} HTTP/1.1\" 401 9");
    let found = patterns(times(30, &line("10.0.0.9", "/login")).chain([line("10.0.0.1", "/api?a=1")]));
    assert!(
        found.len() == 1 && found[0].ends_with("(client 10.0.0.9 ×30, 10.0.0.1 ×1; path /login ×30, /api ×1)"),
        "{found:?}"
    );
}

#[test]
fn a_backend_that_fails_on_every_path_is_one_error() {
    let line = |path: &str| format!("10.0.0.1 - - [31/Jan/2026:03:00:00 +0000] \"GET {path} HTTP/1.1\" 502 9");
    let found = patterns((0..300).map(|n| line(&format!("/{}?a=1", word(n)))).chain(times(20, &line("/"))));
    assert!(found.len() == 1 && found[0].starts_with("320: GET <*> (GET / ×20, "), "{found:?}");
}

#[test]
fn a_secret_is_no_value() {
    let line = |n| format!(r#"{{"level":"error","msg":"login token=hunter{n}","password":"hunter{n}"}}"#);
    assert_eq!(patterns([1, 1, 2].map(line)), ["3: login token=*** ()"]);
}

#[test]
fn endless_variety_fills_a_fixed_room_and_hides_no_error() {
    let noise = (0..3000).map(|n| format!("{0}a {0}b {0}c", word(n)));
    let patterns = digest(Wanted::default(), noise.chain(["ERROR at last".to_owned()])).patterns;
    assert_eq!((patterns.unfolded, patterns.unfolded_errors), (2800, 0));
    let ranked = patterns.ranked();
    assert_eq!((ranked.len(), ranked[0].example.as_str()), (201, "ERROR at last"));
}

#[test]
fn no_part_of_a_time_is_a_value() {
    let times = [
        "2026/01/{n} 03:00:{n} [error] {n}#{n}: *{n}",
        "[Sat Jan {n} 03:00:{n}.0000{n} 2026] [core:error] [pid {n}]",
        "[{n}-Jan-2026 03:00:{n} UTC] ERROR",
        "[{n}/Jan/2026:03:00:{n} +0000] ERROR",
        "2026-01-{n} 03:00:{n},1{n} [{n}] ERROR",
        "[Nest] 7  - 01/{n}/2026, 3:00:{n} AM   ERROR",
        "17698284{n}: Error:",
    ];
    for time in times {
        let line = |n: usize| format!("{} job ended with [{}]", time.replace("{n}", &(10 + n / 2).to_string()), n % 2);
        let found = patterns((0..6).map(line));
        assert!(found.len() == 1 && found[0].ends_with("(with 0 ×3, 1 ×3)"), "{found:?}");
    }
}
