use super::*;

fn config(file: impl AsRef<[u8]>, variables: &[(&str, &str)]) -> Result<Config> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    std::fs::write(&path, file).unwrap();
    Config::from_parts(Some(path), variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())))
}

fn service(file: &str, variables: &[(&str, &str)]) -> Result<ServiceSettings> {
    let config = config(file, variables)?;
    let settings = config.section("grafana", &[("url", "GRAFANA_URL")])?;
    config.refuse_misspelt_sections().map(|()| settings)
}

fn refusal(file: &str, variables: &[(&str, &str)]) -> String {
    service(file, variables).err().unwrap().to_string()
}

#[test]
fn our_variable_beats_the_file_which_beats_the_usual_variable() {
    let (file, usual) = ("[grafana]\nurl = 'file'", ("GRAFANA_URL", "usual"));
    let url = |file, variables: &[_]| service(file, variables).unwrap().url;
    assert_eq!(url(file, &[usual, ("MCP_SERVERS_GRAFANA_URL", "own")]).unwrap(), "own");
    assert_eq!(url(file, &[usual, ("MCP_SERVERS_GRAFANA_URL", "")]).unwrap(), "file");
    assert_eq!(url("[grafana]\ntoken = 'x'", &[usual]).unwrap(), "usual");
    assert_eq!(url("", &[("GRAFANA_URL", "${user_config.grafana_url}")]), None);
}

#[test]
fn variables_take_the_type_of_their_key() {
    let variables = [
        ("MCP_SERVERS_GRAFANA_TOKEN", "007"),
        ("MCP_SERVERS_GRAFANA_TIMEOUT_SECONDS", "5"),
        ("MCP_SERVERS_GRAFANA_RATE_LIMIT", "3/s, 30/min"),
        ("MCP_SERVERS_GRAFANA_HEADERS", r#"{"X-Scope-OrgID": "home"}"#),
    ];
    let settings = service("", &variables).unwrap();
    assert_eq!(settings.token.unwrap(), "007");
    assert_eq!(settings.timeout_seconds, Some(5.0));
    assert_eq!(settings.rate_limit.unwrap(), ["3/s", "30/min"]);
    assert_eq!(settings.headers["X-Scope-OrgID"], "home");
    assert_eq!(service("", &[("MCP_SERVERS_GRAFANA_RATE_LIMIT", "[]")]).unwrap().rate_limit, Some(Vec::new()));
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let cases = [
        ("[grafana]\n\ntokne = 'x'", "config.toml, line 3, [grafana]: Unknown key `tokne`. Did you mean `token`?"),
        ("\n[Grafanna]\nurl = 'x'", "config.toml, line 2: Unknown section [Grafanna]. Did you mean [grafana]?"),
        ("[grafana]\ntimeout_seconds = 'soon'", "line 2, [grafana]: `timeout_seconds` must be a number"),
        ("[grafana]\nca_file = \"C:\\temp\\root.pem\"", "line 2: A backslash in `ca_file`"),
        ("[cache]\ndir = \"\\\\nas\\backup\"", "Put a Windows path in single quotes"),
        ("```toml\n[grafana]\n```", "backticks"),
        ("[grafana]\nurl =\u{a0}'x'", "no-break space"),
        ("[grafana]\nurl = “x”", "curly quotes"),
        ("url = 'x'", "line 1: `url` is outside any section"),
        ("[grafana]\nca_file = \"C:\\Users\\ana\\ca.pem\"", "Put a Windows path in single quotes"),
    ];
    for (file, expected) in cases {
        assert!(refusal(file, &[]).contains(expected), "{}", refusal(file, &[]));
    }
    let variable = refusal("", &[("MCP_SERVERS_GRAFANA_TOKN", "x")]);
    assert!(variable.starts_with("The variable MCP_SERVERS_GRAFANA_TOKN, [grafana]: Unknown key"), "{variable}");
}

#[test]
fn no_error_quotes_a_secret() {
    for file in ["[grafana]\ntoken = hunter2", "[grafana]\ntoken = \"hunter2", "[grafana]\nheaders = 'X-Key: hunter2'"]
    {
        assert!(!refusal(file, &[]).contains("hunter2"));
    }
}

#[test]
fn other_servers_sections_and_windows_line_ends_are_accepted() {
    let file = "\u{feff}[boe]\r\nanything = 1\r\n\r\n[grafana]\r\nusername = 'Begoña'\r\n";
    assert_eq!(service(file, &[]).unwrap().username.unwrap(), "Begoña");
}

#[test]
fn utf_16_is_read_and_a_legacy_code_page_is_named() {
    let file = "\u{feff}[grafana]\r\nusername = 'Begoña'\r\nca_file = 'C:\\temp\\new.pem'\r\n";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = file.encode_utf16().flat_map(order).collect();
        let settings: ServiceSettings = config(bytes, &[]).unwrap().section("grafana", &[]).unwrap();
        assert_eq!(settings.username.unwrap(), "Begoña");
        assert_eq!(settings.ca_file.unwrap(), Path::new(r"C:\temp\new.pem"));
    }
    let refusal = config(b"[grafana]\nusername = 'Bego\xf1a'", &[]).err().unwrap().to_string();
    assert!(refusal.contains("config.toml: it is not UTF-8 text; save it as UTF-8"), "{refusal}");
}

#[test]
fn a_named_file_must_exist() {
    let missing = tempfile::tempdir().unwrap().path().join("gone.toml");
    let error =
        Config::from_parts(None, [("MCP_SERVERS_CONFIG".to_owned(), missing.display().to_string())]).err().unwrap();
    assert!(error.to_string().contains("gone.toml"));
}
