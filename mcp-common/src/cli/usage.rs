//! Reads the command line, and answers a request for help or a mistake.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use super::style::{HEADING, paint};
use super::width::{Width, indent, lines};
use super::{Arguments, Command, MISUSED, USUAL_LOG_LEVEL, complain, print};
use crate::server::tool_list;
use crate::{Server, text};

/// A failure is the status to exit with: the help or the mistake has been printed.
pub(super) fn parse(server: &Server) -> Result<Arguments, ExitCode> {
    let words: Vec<OsString> = std::env::args_os().collect();
    // As clients start it. They wait for the answer, and there is nothing to parse.
    if words.len() == 1 {
        return Ok(Arguments { config: None, log_level: USUAL_LOG_LEVEL, command: None });
    }
    let mut error = match read(command_line(server), &words) {
        Ok(arguments) => return Ok(arguments),
        Err(error) => error,
    };
    let tip = match error.kind() {
        ErrorKind::DisplayHelp => match help_with_call(server, &words) {
            Some(arguments) => return Ok(arguments),
            None => None,
        },
        ErrorKind::InvalidSubcommand => tool_given_as_command(server, &error),
        ErrorKind::UnknownArgument => argument_given_as_flag(server, &error, &words),
        _ => None,
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    let said = error.render().ansi().to_string();
    if error.use_stderr() {
        complain(said.trim_end());
        return Err(ExitCode::from(MISUSED));
    }
    Err(print(&Width::of_stdout().hang(&said)).map_or(ExitCode::from(MISUSED), |()| ExitCode::SUCCESS))
}

fn read(command: clap::Command, words: &[OsString]) -> clap::error::Result<Arguments> {
    Arguments::from_arg_matches(&command.try_get_matches_from(words)?)
}

pub(super) fn command_line(server: &Server) -> clap::Command {
    let width = Width::of_stdout();
    let calls: Vec<String> = server.examples.iter().map(|example| format!("call {example}")).collect();
    let others = ["tools", "doctor", "setup claude-code"].map(str::to_owned);
    let examples = |commands: &[String]| {
        let shown = |command: &String| width.indented().command(&as_typed(&format!("{} {command}", server.name)));
        format!("{}\n{}", paint(HEADING, "Examples:"), indent(&lines(commands, shown)))
    };
    Arguments::command()
        .name(server.name)
        .version(server.version)
        .about(server.about)
        .term_width(width.columns())
        .after_help(examples(&[&calls[..], &others].concat()))
        .mut_subcommand("call", |call| call.after_help(examples(&calls)))
}

/// The words of a command, with their double quotes.
fn as_typed(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_word = |character| {
        is_quoted ^= character == '"';
        character == ' ' && !is_quoted
    };
    command.split(ends_word).map(str::to_owned).collect()
}

/// Read again with `--help` as a plain flag, the words show whether a tool was named.
fn help_with_call(server: &Server, words: &[OsString]) -> Option<Arguments> {
    let flag = Arg::new("help").short('h').long("help").action(ArgAction::SetTrue);
    let command = command_line(server).mut_subcommand("call", |call| call.disable_help_flag(true).arg(flag));
    let arguments = read(command, words).ok()?;
    let Some(Command::Call(call)) = arguments.command else { return None };
    Some(Arguments { command: Some(Command::HelpWithCall { tool: call.tool }), ..arguments })
}

fn context(error: &clap::Error, kind: ContextKind) -> Option<&str> {
    match error.get(kind)? {
        ContextValue::String(text) => Some(text),
        _ => None,
    }
}

fn tool_given_as_command(server: &Server, error: &clap::Error) -> Option<String> {
    let typed = context(error, ContextKind::InvalidSubcommand)?;
    let names = tool_list::read(server.tool_list).ok()?.into_iter().map(|tool| tool.name);
    let tool = *text::near_misses(typed, names).first()?;
    Some(format!("'{tool}' is a tool. Run it with '{} call {tool}'", server.name))
}

/// clap would advise `-- --law`, which only leads to another error.
fn argument_given_as_flag(server: &Server, error: &clap::Error, words: &[OsString]) -> Option<String> {
    let flag = context(error, ContextKind::InvalidArg)?;
    let mut after_call = words.iter().filter_map(|word| word.to_str()).skip_while(|word| *word != "call").skip(1);
    let tool = after_call.next()?;
    let tool = if tool.starts_with('-') { "TOOL" } else { tool };
    let key = flag.strip_prefix("--").map_or_else(|| "KEY".to_owned(), |name| name.replace('-', "_"));
    Some(format!("a tool's argument is written '{key}=VALUE'. '{} call {tool} --help' lists them", server.name))
}
