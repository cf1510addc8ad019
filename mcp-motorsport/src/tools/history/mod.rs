//! The `history` toolset: championships, careers and records since 1950.

mod career;
mod prompt;
mod query;
mod records;
mod resolve;
mod standings;

use mcp_common::Toolset;

use crate::sources::f1db;
use crate::sources::history::History;

const NAME: &str = "history";

struct HistoryTools {
    history: History,
}

pub(super) fn toolset(history: History) -> Toolset {
    let battle = prompt::teammate_battle(&history);
    Toolset::new(
        NAME,
        HistoryTools { history: history.clone() },
        [HistoryTools::standings, HistoryTools::careers, HistoryTools::records, HistoryTools::queries],
    )
    .with_prompt(battle)
    .with_check(f1db::NAME, history, History::check_f1db)
}
