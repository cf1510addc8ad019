//! The `history` toolset: championships, careers and records since 1950.

mod career;
mod records;
mod standings;

use mcp_common::Toolset;

use crate::sources::jolpica::Jolpica;
use crate::tools::sessions::prompts;

const NAME: &str = "history";

struct HistoryTools {
    jolpica: Jolpica,
}

pub(super) fn toolset(jolpica: Jolpica) -> Toolset {
    let battle = prompts::teammate_battle(&jolpica);
    Toolset::new(
        NAME,
        HistoryTools { jolpica },
        HistoryTools::standings() + HistoryTools::careers() + HistoryTools::records(),
    )
    .with_prompt(battle)
}
