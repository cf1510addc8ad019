//! What happened in a session, in order.

mod answer;
mod chart;
mod deleted;
mod driver;
mod event;
mod facts;
mod flags;
mod load;
mod race;

mod stewards;
mod summary;
mod timed_session;
mod tools;
mod weather;

use mcp_common::Toolset;

use crate::sources::openf1::OpenF1;

const NAME: &str = "story";

struct StoryTools {
    openf1: OpenF1,
}

pub(super) fn toolset(openf1: OpenF1) -> Toolset {
    Toolset::new(NAME, StoryTools { openf1 }, [StoryTools::tools])
}
