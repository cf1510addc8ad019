//! The law that a usual name meant on a day before today's law began.

use jiff::civil::Date;
use mcp_common::Result;

use super::Law;
use crate::model::law_names::Known;
use crate::sources::boe::client::Boe;

impl Boe {
    /// The norm that `law` means on `date` and, if the one named had not begun, a sentence on the one before it.
    pub(crate) async fn law_of_the_day(&self, law: &str, date: Date) -> Result<(Law, Option<String>)> {
        let mut law = self.resolve_law(law).await?;
        let (Some(named), is_by_usual_name) = (Known::with_id(&law.id), law.is_by_usual_name) else {
            return Ok((law, None));
        };
        let (mut current, mut sentence) = (named, None);
        while let Some(before) = current.predecessor()
            && self.begins_after(current, date).await
        {
            let opening = format!("{} did not apply yet on {date}", named.label());
            if !is_by_usual_name || !matches!(self.norm(before.id).await, Ok(Some(_))) {
                let (label, name) = (before.label(), before.short_name());
                let pointer = format!("{opening}: the law before was {label}. For it, ask for law=\"{name}\".");
                return Ok((law, Some(pointer)));
            }
            sentence = Some(format!(
                "{opening}, so this is from its predecessor, {}, whose articles may be numbered otherwise.",
                before.label()
            ));
            (law, current) = (Law::with_id(before.id), before);
        }
        Ok((law, sentence))
    }

    async fn begins_after(&self, law: &Known, date: Date) -> bool {
        // No well-known law waited longer than this to come into force.
        let is_near_its_start = date.year() <= law.eli.date.year() + 2;
        date < law.eli.date
            || is_near_its_start
                && matches!(self.norm(law.id).await, Ok(Some(norm)) if norm.metadata.in_force_from > Some(date))
    }
}
