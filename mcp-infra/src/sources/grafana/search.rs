//! The results of Grafana's search, and a more forgiving match than its own.

use mcp_common::text;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Hit {
    pub uid: String,
    pub title: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub tags: Option<Vec<String>>,
    pub folder_title: Option<String>,
    description: Option<String>,
}

impl Hit {
    /// Every word is in its title, folder, tags or description, or is a misspelling of one there.
    pub(super) fn resembles(&self, query: &str, tags: &[String]) -> bool {
        let own_tags = || self.tags.iter().flatten();
        let texts = [&self.title].into_iter().chain(&self.folder_title).chain(&self.description).chain(own_tags());
        let own: Vec<_> = texts.flat_map(|part| text::words(part)).collect();
        let has_word = |word: &String| {
            own.iter().any(|own| own.starts_with(word))
                || !text::near_misses(word, own.iter().map(String::as_str)).is_empty()
        };
        let words = text::words(query);
        (query.is_empty() || !words.is_empty() && words.iter().all(has_word))
            && tags.iter().all(|tag| own_tags().any(|own| text::words(own) == text::words(tag)))
    }

    pub(super) fn is_titled(&self, title: &str) -> bool {
        text::words(&self.title) == text::words(title)
    }

    pub(crate) fn describe(&self) -> String {
        let folder = self.folder_title.as_ref().map(|folder| format!(", in {folder}")).unwrap_or_default();
        format!("\"{}\" (uid {}{folder})", self.title, self.uid)
    }
}
