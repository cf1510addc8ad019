//! A driver or a constructor, as the subject of a career or one side of a head-to-head.

use super::race::{Constructor, Driver, Finish, Qualifier};
use super::standings::Championship;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Competitor {
    pub kind: Championship,
    pub name: String,
    /// The source's. A constructor may have several.
    pub ids: Vec<String>,
}

impl From<&Driver> for Competitor {
    fn from(driver: &Driver) -> Self {
        Self { kind: Championship::Drivers, name: driver.full_name(), ids: vec![driver.id.clone()] }
    }
}

impl Competitor {
    fn is(&self, driver: &Driver, constructor: &Constructor) -> bool {
        self.ids.contains(if self.kind == Championship::Drivers { &driver.id } else { &constructor.id })
    }

    pub(crate) fn ran(&self, finish: &Finish) -> bool {
        self.is(&finish.driver, &finish.constructor)
    }

    pub(crate) fn qualified(&self, qualifier: &Qualifier) -> bool {
        self.is(&qualifier.driver, &qualifier.constructor)
    }
}
