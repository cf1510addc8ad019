//! Follows a question to its properties, in as few requests as it takes.

use mcp_common::Result;

use super::CatastroTools;
use super::address::Address;
use super::answer::{Finding, Found};
use super::names::{choose_municipality, choose_street};
use super::question::Question;
use super::summary;
use crate::sources::catastro::{Listing, Missing, Outline, Point, Street, Town, Unit};

impl CatastroTools {
    pub(super) async fn find(&self, question: Question) -> Result<Finding> {
        match question {
            Question::Reference(reference) => self.at_reference(&reference).await,
            Question::Address(town, address) => self.at_address(town, &address).await,
            Question::Point(point) => self.at_point(&point).await,
            Question::Rural { mut town, polygon, parcel } => {
                let mut listing = self.catastro.by_parcel_number(&town, polygon, parcel).await?;
                if self.correct_municipality(&mut town, &listing).await? {
                    listing = self.catastro.by_parcel_number(&town, polygon, parcel).await?;
                }
                Ok(Finding::of(listing, format!("Polygon {polygon}, parcel {parcel} of {}", town.municipality)))
            }
            Question::Foral(province) => Ok(Finding::new(Found::Foral, province.name.to_owned())),
        }
    }

    async fn at_reference(&self, reference: &str) -> Result<Finding> {
        let listing = self.catastro.by_reference(reference).await?;
        let mut finding = Finding::of(listing, format!("Reference {reference}"));
        if matches!(finding.found, Found::Nothing) {
            finding.notes.push(summary::FORAL.to_owned());
        }
        Ok(finding)
    }

    async fn at_point(&self, point: &Point) -> Result<Finding> {
        let parcels = self.catastro.near(point).await?;
        match parcels.iter().filter(|near| near.distance_m <= 0.0).collect::<Vec<_>>()[..] {
            [holder] => self.at_reference(&holder.parcel).await,
            _ => Ok(Finding::new(
                Found::Nearby { parcels, may_be_foral: point.may_be_foral },
                format!("{}, {}", point.latitude, point.longitude),
            )),
        }
    }

    async fn at_address(&self, mut town: Town, address: &Address) -> Result<Finding> {
        let (street, listing) = self.at_number(&mut town, address).await?;
        let place = format!("{street} {}, {}", address.number, town.municipality);
        let interior = &address.interior;
        let mut finding = match listing {
            Listing::Missing(Missing::Number(mut numbers)) => {
                numbers.sort_by_key(|offered| (offered.number.abs_diff(address.number), offered.clone()));
                numbers.dedup();
                Finding::new(Found::OtherNumbers(numbers), place)
            }
            Listing::Several(units) if units.iter().any(|unit| interior.fits(unit)) => {
                let place = summary::within(place, interior);
                self.narrowed(units.into_iter().filter(|unit| interior.fits(unit)).collect(), place).await
            }
            Listing::One(property) if interior.fits(&property.unit) => Finding::of(Listing::One(property), place),
            missing @ Listing::Missing(_) => Finding::of(missing, place),
            others => Finding { unmatched: Some(interior.to_string()), ..Finding::of(others, place) },
        };
        if address.kind.is_none() {
            finding.notes.push(format!("No type of street was given, and it was read as {street}."));
        }
        if !interior.unused.is_empty() {
            finding.notes.push(format!("Not used to choose a unit: {}.", interior.unused.join(" ")));
        }
        Ok(finding)
    }

    /// Asks directly, and searches Catastro's lists only for the name that it did not know.
    async fn at_number(&self, town: &mut Town, address: &Address) -> Result<(Street, Listing)> {
        let mut street = address.likeliest_street();
        let mut listing = self.catastro.by_address(town, &street, address.number).await?;
        if self.correct_municipality(town, &listing).await? {
            listing = self.catastro.by_address(town, &street, address.number).await?;
        }
        // "No such property" is also Catastro's answer to some faults in the street, such as no type.
        if matches!(listing, Listing::Missing(Missing::Street | Missing::Property)) {
            let known = self.catastro.streets(town, address.longest_word()).await?;
            let chosen = choose_street(address, &town.municipality, &known)?;
            if chosen != street {
                listing = self.catastro.by_address(town, &chosen, address.number).await?;
                street = chosen;
            }
        }
        Ok((street, listing))
    }

    /// Gives `town` Catastro's name for it if the listing missed it, and says whether to ask again.
    async fn correct_municipality(&self, town: &mut Town, listing: &Listing) -> Result<bool> {
        let is_unknown = matches!(listing, Listing::Missing(Missing::Municipality));
        if is_unknown {
            let known = self.catastro.municipalities(&town.province).await?;
            town.municipality = choose_municipality(&town.municipality, &town.province, &known)?;
        }
        Ok(is_unknown)
    }

    /// A list lacks the plot and the parts, so a lone unit is asked for again by its reference.
    async fn narrowed(&self, units: Vec<Unit>, place: String) -> Finding {
        let detail = match &units[..] {
            [only] => Some(self.catastro.by_reference(&only.reference).await),
            _ => None,
        };
        let mut finding = Finding::new(Found::Units(units), place);
        match detail {
            Some(Ok(Listing::One(property))) => finding.found = Found::Property(property),
            Some(Err(error)) => finding.notes.push(format!("Its parts and plot could not be read: {error}")),
            _ => {}
        }
        finding
    }

    /// What was found is still worth giving when its outline cannot be had.
    pub(super) async fn outline_or_note(&self, finding: &mut Finding, wanted: &str) -> Option<Outline> {
        let outline = match finding.on_one_parcel() {
            Some(unit) => self.catastro.outline(&unit.parcel).await.map_err(|error| error.to_string()),
            None => Err("it takes a question that finds exactly one parcel.".to_owned()),
        };
        outline.map_err(|cause| finding.notes.push(format!("No {wanted}: {cause}"))).ok()
    }
}
