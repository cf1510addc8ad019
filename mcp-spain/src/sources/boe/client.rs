//! The client of boe.es, and what all its endpoints share. The requests are in each sibling folder's `client.rs`.

use mcp_common::{Reply, Request, Result, Service, Setup, Upstream};
use roxmltree::Node;

use crate::model::xml;

/// The name is the attribution that the BOE's reuse terms ask for.
pub(crate) static SERVICE: Service = Service {
    default_url: Some("https://www.boe.es"),
    default_rate_limit: &["2/s"],
    link: Some("https://www.boe.es"),
    ..Service::new("Agencia Estatal Boletín Oficial del Estado", "boe")
};

#[derive(Clone)]
pub(crate) struct Boe {
    pub(super) upstream: Upstream,
}

impl Boe {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { upstream: setup.upstream(&SERVICE)? })
    }
}

/// A request to the open data API. Its parser must first ask [`is_absent`].
pub(super) fn api_request(path: &[&str]) -> Request {
    Request::get(["datosabiertos", "api"].iter().chain(path)).expecting(&[404])
}

/// Whether the API says that it has no such thing, which it does in XML whatever was asked for.
///
/// Any other 404 comes from a proxy or a wrong address, and proves nothing.
pub(super) fn is_absent(reply: &Reply) -> Result<bool> {
    if reply.status() != 404 {
        return Ok(false);
    }
    match reply.text().map(roxmltree::Document::parse) {
        Ok(Ok(xml)) if xml.root_element().has_tag_name("response") => Ok(true),
        _ => Err(reply.error("answered HTTP 404, but not from its API. Check `url` in [boe].")),
    }
}

/// Parses a reply, and hands its root element to `read_root`.
pub(super) fn read_xml<T>(reply: &Reply, read_root: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    reply.require_content()?;
    let text = xml::decode(reply.bytes()).map_err(|problem| reply.error(problem))?;
    read_root(xml::parse(&text, xml::MAX_REPLY_MARKUP).map_err(|problem| reply.error(problem))?.root_element())
}
