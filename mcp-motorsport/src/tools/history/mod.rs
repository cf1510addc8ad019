//! The `history` toolset: championships, careers and records since 1950.

mod career;
mod prompt;
mod records;
mod standings;

use mcp_common::Toolset;

use crate::sources::history::History;

const NAME: &str = "history";

struct HistoryTools {
    history: History,
}

pub(super) fn toolset(history: History) -> Toolset {
    let battle = prompt::teammate_battle(&history);
    Toolset::new(
        NAME,
        HistoryTools { history },
        HistoryTools::standings() + HistoryTools::careers() + HistoryTools::records(),
    )
    .with_prompt(battle)
}
