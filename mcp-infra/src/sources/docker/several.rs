//! Several containers in one argument, as in "api, db". No container, image or project has a comma in its name.

use mcp_common::{Error, Result};

use super::container::{self, Container};

pub(crate) fn names_in(typed: &str) -> impl Iterator<Item = &str> {
    typed.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// Each once, by name. One unknown or ambiguous name is an error.
pub(crate) fn find_each(containers: &[Container], typed: &str) -> Result<Vec<Container>> {
    let mut found = names_in(typed).map(|name| container::find(containers, name)).collect::<Result<Vec<_>>>()?;
    if found.is_empty() {
        return Err(Error::caller("`container` holds no name."));
    }
    found.sort_by_key(|container| container.name());
    found.dedup_by_key(|container| container.name());
    Ok(found.into_iter().cloned().collect())
}
