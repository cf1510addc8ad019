//! Requests to Catastro, which bans busy addresses: few, cached for weeks, and never retried.

use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Check, Error, Reply, Request, Result, Service, Setup, Upstream};

use super::outline::Outline;
use super::property::{Listing, NearbyParcel, Street};
use super::wire;

/// The name is the attribution that Catastro's reuse terms ask for.
pub(crate) static SERVICE: Service = Service {
    default_url: Some("https://ovc.catastro.meh.es"),
    default_rate_limit: &["1/s", "12/min"],
    when_dropped: Some("After a burst of requests it drops connections for about ten minutes: wait that long."),
    ..Service::new("Dirección General del Catastro", "catastro")
};

const FRESH_FOR: Duration = Duration::from_hours(28 * 24);

/// A block of flats in Madrid.
const KNOWN_PARCEL: &str = "2565814VK4726F";

/// In Catastro's spelling.
#[derive(Clone)]
pub(crate) struct Town {
    pub(crate) province: String,
    pub(crate) municipality: String,
}

/// Degrees with a decimal point, and the digits that were typed.
pub(crate) struct Point {
    pub(crate) latitude: String,
    pub(crate) longitude: String,
    /// Whether it is within the box round the Basque Country and Navarra.
    pub(crate) may_be_foral: bool,
}

#[derive(Clone)]
pub(crate) struct Catastro(Upstream);

impl Catastro {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self(setup.upstream(&SERVICE)?))
    }

    pub(crate) async fn check(self) -> Result<Check> {
        match self.by_reference(KNOWN_PARCEL).await? {
            Listing::Missing(_) => Err(Error::service(SERVICE.name, format!("does not know parcel {KNOWN_PARCEL}."))),
            _ => Ok(Check::Working(format!("parcel {KNOWN_PARCEL} was read"))),
        }
    }

    pub(crate) async fn by_reference(&self, reference: &str) -> Result<Listing> {
        self.fetch(directory("Consulta_DNPRC").query("RefCat", reference), wire::listing).await
    }

    /// Every unit at a number, so that one cached reply serves all its floors and doors.
    pub(crate) async fn by_address(&self, town: &Town, street: &Street, number: u32) -> Result<Listing> {
        let request = in_town("Consulta_DNPLOC", town).query("Sigla", &street.kind).query("Calle", &street.name);
        self.fetch(request.query("Numero", number), wire::listing).await
    }

    pub(crate) async fn by_parcel_number(&self, town: &Town, polygon: u32, parcel: u32) -> Result<Listing> {
        let request = in_town("Consulta_DNPPP", town).query("Poligono", polygon).query("Parcela", parcel);
        self.fetch(request, wire::listing).await
    }

    pub(crate) async fn streets(&self, town: &Town, part_of_name: &str) -> Result<Vec<Street>> {
        let request = in_town("ObtenerCallejero", town).query("TipoVia", "").query("NomVia", part_of_name);
        self.fetch(request, wire::streets).await
    }

    pub(crate) async fn municipalities(&self, province: &str) -> Result<Vec<String>> {
        let request = directory("ObtenerMunicipios").query("Provincia", province).query("Municipio", "");
        self.fetch(request, wire::municipalities).await
    }

    /// The parcel that holds the point, at no distance, or else those round it.
    pub(crate) async fn near(&self, point: &Point) -> Result<Vec<NearbyParcel>> {
        let request = json_service("COVCCoordenadas.svc", "Consulta_RCCOOR_Distancia").query("SRS", "EPSG:4326");
        self.fetch(request.query("CoorX", &point.longitude).query("CoorY", &point.latitude), wire::nearby).await
    }

    pub(crate) async fn outline(&self, parcel: &str) -> Result<Outline> {
        // The spelling of the stored query's key and the double colon are Catastro's.
        let request = Request::get(["INSPIRE", "wfsCP.aspx"])
            .query("service", "wfs")
            .query("version", 2)
            .query("request", "getfeature")
            .query("STOREDQUERIE_ID", "GetParcel")
            .query("refcat", parcel)
            .query("srsname", "EPSG::4326");
        let read = |reply: &Reply| {
            reply.require_content()?;
            // The GML declares ISO-8859-1, but is UTF-8.
            Outline::read(reply.text()?).map_err(|problem| reply.error(problem))
        };
        self.fetch(request, read).await
    }

    async fn fetch<T>(&self, request: Request, parse: fn(&Reply) -> Result<T>) -> Result<T>
    where
        T: Clone + Send + Sync + 'static,
    {
        self.0.fetch(request.cache_for(FRESH_FOR).never_retry(), parse).await.map(Arc::unwrap_or_clone)
    }
}

fn json_service(service: &str, operation: &str) -> Request {
    Request::get(["OVCServWeb", "OVCWcfCallejero", service, "json", operation])
}

fn directory(operation: &str) -> Request {
    json_service("COVCCallejero.svc", operation)
}

fn in_town(operation: &str, town: &Town) -> Request {
    directory(operation).query("Provincia", &town.province).query("Municipio", &town.municipality)
}
