//! Calls every tool with seeded arguments, drawn from its input schema, and fails if one panics or hangs.

use std::panic::AssertUnwindSafe;

use fastrand::Rng;
use futures_util::{FutureExt, StreamExt, stream};
use serde_json::{Value, json};

use super::arguments::{Generator, mangled};
use super::{Era, Sandbox, Session};
use crate::text;

const USUAL_CASES: u64 = 50;
/// Some tools wait while they sample the machine.
const TOOLS_AT_ONCE: usize = 3;

/// `known` is a list of arguments that the mocks can answer, each for whichever tools take all its names. Their
/// answers, and that of each tool's example, must also fit a terminal.
///
/// A call is a change to one that was answered, so it gets past parsing. `ANY_INPUT_CASES` sets the calls for each
/// tool, and `ANY_INPUT_SEED` gives other ones.
#[expect(clippy::print_stderr, reason = "a test's output, shown by --nocapture")]
pub async fn check_any_input(sandbox: &Sandbox, known: &Value) {
    let known = known.as_array().expect("a list of arguments");
    let tools = sandbox.start(Era::Stateless).await.tools;
    #[cfg(target_os = "linux")]
    {
        let unanswered = super::terminal::check_answers_fit(sandbox, &tools, known).await;
        eprintln!("Only refusals were seen in a terminal of: {unanswered:?}");
        assert!(unanswered.len() * 2 <= tools.len(), "too few tools answer their example: {unanswered:?}");
    }
    let trials = stream::iter(&tools).map(|tool| Trial::run(sandbox, tool, known));
    let trials: Vec<Trial> = trials.buffer_unordered(TOOLS_AT_ONCE).collect().await;

    let reach = text::list(trials.iter().map(|trial| format!("{} {}/{}", trial.tool, trial.answers, trial.calls)));
    eprintln!("Calls answered: {reach}");
    let defects: Vec<&str> = trials.iter().flat_map(|trial| &trial.defects).map(String::as_str).collect();
    assert!(defects.is_empty(), "these calls panicked or hung:\n{}", defects.join("\n"));
    let total = |count: fn(&Trial) -> usize| trials.iter().map(count).sum::<usize>();
    assert!(total(|trial| trial.answers) * 10 >= total(|trial| trial.calls), "too few calls get past parsing: {reach}");
}

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("a whole number"))
}

/// The calls of one tool.
#[derive(Default)]
struct Trial<'a> {
    tool: &'a str,
    calls: usize,
    answers: usize,
    defects: Vec<String>,
}

impl<'a> Trial<'a> {
    async fn run(sandbox: &Sandbox, definition: &'a Value, known: &[Value]) -> Self {
        let mut trial = Self { tool: definition["name"].as_str().expect("a name"), ..Self::default() };
        let session = &mut sandbox.start(Era::Stateless).await;
        // A seed for each tool, so that a new tool leaves the others' cases as they were.
        let name = u64::from(crc32fast::hash(trial.tool.as_bytes()));
        let mut random = Rng::with_seed((setting("ANY_INPUT_SEED", 1) << 32) | name);
        let generator = Generator::new(definition, known);
        let (starts, mut sound) = (generator.starts(), Vec::new());
        for start in &starts {
            sound.extend(trial.call(session, start).await.map(|_| start.clone()));
        }
        let given = sound.len();
        for _ in 0..setting("ANY_INPUT_CASES", USUAL_CASES) {
            let bases = match given {
                0 if sound.is_empty() => &starts[..],
                1.. if random.bool() => &sound[..given],
                _ => &sound[..],
            };
            let mut arguments = generator.changed(&bases[random.usize(..bases.len())], &mut random);
            let Some(answer) = trial.call(session, &arguments).await else { continue };
            // Drawing is too slow to be handed down.
            arguments.as_object_mut().expect("an object").shift_remove("chart");
            sound.push(arguments.clone());
            if let Some(cursor) = answer["next_cursor"].as_str() {
                arguments["cursor"] = json!(if random.bool() { cursor.into() } else { mangled(cursor, &mut random) });
                trial.call(session, &arguments).await;
            }
        }
        trial
    }

    async fn call(&mut self, session: &mut Session, arguments: &Value) -> Option<Value> {
        let tool = self.tool;
        let shown = || format!("{tool} {}", text::truncate(&arguments.to_string(), 600));
        let outcome = AssertUnwindSafe(session.call(tool, arguments.clone())).catch_unwind().await;
        self.calls += 1;
        match outcome.unwrap_or_else(|_| panic!("no sound reply to {}", shown())) {
            Ok(answer) => {
                self.answers += 1;
                return Some(answer);
            }
            Err(error) if error.starts_with("Internal error") || error.contains("`call_timeout_seconds`") => {
                self.defects.push(format!("{}\n    {error}", shown()));
            }
            Err(_) => {}
        }
        None
    }
}
