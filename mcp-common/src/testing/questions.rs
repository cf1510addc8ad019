//! Users' questions, each with the one call that answers it and the facts that the answer must hold.

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Sandbox;
use super::arguments::as_pairs;
use crate::answer::IDEAS_IN_SUMMARY;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    question: Vec<Question>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    asked: String,
    /// Names the servers that it is put to.
    world: String,
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
    /// Pieces of the answer's compact JSON, or after `re:` regular expressions.
    facts: Vec<String>,
}

impl Sandbox {
    /// Puts each question of `world` in the TOML text to a new process with empty caches. Its answer must also be brief, and fit a terminal.
    pub async fn check_questions(&self, file: &str, world: &str) {
        let File { question: mut questions } = toml::from_str(file).expect("a file of questions");
        questions.retain(|question| question.world == world);
        assert!(!questions.is_empty(), "no question is about {world}");
        let mut faults = Vec::new();
        for question in &questions {
            faults.extend(self.ask(question).await.err().map(|fault| format!("{}\n  {fault}", question.asked)));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
        #[cfg(target_os = "linux")]
        for question in &questions {
            let mut command = self.command();
            command.args(["call", &question.tool]).args(as_pairs(&question.arguments));
            super::terminal::Screen::of(command).await;
        }
    }

    async fn ask(&self, question: &Question) -> Result<(), String> {
        let mut command = self.command();
        command.env("MCP_SERVERS_CACHE_DISK", "false").args(["call", "--json", &question.tool]);
        let output = command.args(as_pairs(&question.arguments)).output().await.expect("the binary starts");
        let (answer, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        if !output.status.success() {
            return Err(log.lines().last().unwrap_or_default().to_owned());
        }
        let holds = |fact: &&String| match fact.strip_prefix("re:") {
            Some(pattern) => Regex::new(pattern).expect("a regular expression").is_match(&answer),
            None => answer.contains(*fact),
        };
        let missing: Vec<&String> = question.facts.iter().filter(|fact| !holds(fact)).collect();
        if !missing.is_empty() || question.facts.is_empty() {
            return Err(format!("lacks {missing:?}: {answer}"));
        }
        let answer: Value = serde_json::from_str(&answer).expect("JSON");
        let summary = answer["summary"].as_str().expect("a summary");
        // A verdict is followed by the causes of the worst three problems, and by what could not be read.
        if sentences(summary) > IDEAS_IN_SUMMARY && question.tool != "diagnose" {
            return Err(format!("has more than {IDEAS_IN_SUMMARY} sentences: {summary}"));
        }
        Ok(())
    }
}

/// A full stop in a quotation, after an abbreviation or before a postcode ends none.
fn sentences(text: &str) -> usize {
    let no_ends = Regex::new(r#"«[^»]*»|"[^"]*"|\b(?:arts?|nos?|Jr)\.|[A-Z]\. \d{5}"#).expect("a regular expression");
    no_ends.replace_all(text, "").split(". ").count()
}
