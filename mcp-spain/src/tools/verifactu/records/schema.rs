//! Checks a submission or a record against its [layout](super::layout), in one pass over its elements.

use std::collections::HashSet;

use roxmltree::Node;

use super::finding::{Check, Findings};
use super::form;
use super::layout::{ALGORITHM, Content, Field, Form, Occurs, STRUCTURE};
use super::record::Element;

const SCHEMA_INSTANCE: &str = "http://www.w3.org/2001/XMLSchema-instance";

pub(super) fn check(element: Element, field: &Field, findings: &mut Findings) {
    Walk { findings, path: Vec::new(), has_stray_namespace: false, ids: HashSet::new() }.element(element.0, field);
}

struct Walk<'a> {
    findings: &'a mut Findings,
    /// The elements below the root, each with its number if it may repeat.
    path: Vec<(&'static str, Option<usize>)>,
    /// One wrong declaration misplaces every element under it, so only the first is reported.
    has_stray_namespace: bool,
    /// The `Id` attributes met so far, which a signature may not repeat.
    ids: HashSet<String>,
}

impl Walk<'_> {
    fn element(&mut self, node: Node, field: &Field) {
        if !node.has_tag_name(field.name) {
            self.add(field, STRUCTURE, &format!("is misnamed {}", node.tag_name().name()));
        }
        if node.tag_name().namespace() != Some(field.namespace) && !self.has_stray_namespace {
            self.has_stray_namespace = true;
            self.add(field, STRUCTURE, &format!("must be in the namespace {}", field.namespace));
        }
        self.attributes(node, field);
        match field.content {
            Content::Fields(fields) => self.children(node, field, fields),
            Content::Value(form) => self.value(node, field, form),
            Content::Record | Content::Opaque => {}
        }
    }

    fn attributes(&mut self, node: Node, field: &Field) {
        let stray = node.attributes().find(|attribute| match attribute.namespace() {
            Some(SCHEMA_INSTANCE) => {
                !["schemaLocation", "noNamespaceSchemaLocation", "type"].contains(&attribute.name())
            }
            Some(_) => true,
            None => !field.attributes.contains(&attribute.name()),
        });
        if let Some(stray) = stray {
            self.add(field, STRUCTURE, &format!("may not have the attribute {}", stray.name()));
        }
        if node.attribute("Id").is_some_and(|id| !self.ids.insert(id.to_owned())) {
            self.add(field, STRUCTURE, "has the Id of an earlier element");
        }
        if field.attributes.contains(&ALGORITHM) && !node.has_attribute(ALGORITHM) {
            self.add(field, STRUCTURE, &format!("lacks the attribute {ALGORITHM}"));
        }
    }

    fn value(&mut self, node: Node, field: &Field, form: Form) {
        if let Some(child) = node.first_element_child() {
            return self.add(field, STRUCTURE, &format!("takes a value, not the element {}", child.tag_name().name()));
        }
        let is_required = !matches!(field.occurs, Occurs::Optional);
        if let Some((check, problem)) = form::problem(form, &Element(node).untrimmed_text(), is_required) {
            let problem = format!("{} {problem}", self.name(field));
            self.findings.add_as(check, field.code, problem);
        }
    }

    fn children(&mut self, node: Node, parent: &Field, fields: &[Field]) {
        if !Element(node).untrimmed_text().trim_ascii().is_empty() {
            self.add(parent, STRUCTURE, "has text between its elements");
        }
        let (mut counts, mut previous) = (vec![0; fields.len()], 0);
        for child in node.children().filter(Node::is_element) {
            let name = child.tag_name().name();
            let Some(at) = fields.iter().position(|field| field.name == name) else {
                self.add(parent, STRUCTURE, &format!("may not hold {name}"));
                continue;
            };
            if at < previous {
                self.add(parent, STRUCTURE, &format!("must have {name} before {}", fields[previous].name));
            }
            previous = at;
            counts[at] += 1;
            let field = &fields[at];
            if !matches!(field.content, Content::Record) {
                let repeats = matches!(field.occurs, Occurs::UpTo { .. } | Occurs::Freely);
                self.path.push((field.name, repeats.then_some(counts[at])));
                self.element(child, field);
                self.path.pop();
            }
        }
        self.counts(parent, fields, &counts);
    }

    fn counts(&mut self, parent: &Field, fields: &[Field], counts: &[usize]) {
        let mut missing = Vec::new();
        for (at, (field, &count)) in fields.iter().zip(counts).enumerate() {
            let name = field.name;
            let has_alternative =
                fields.get(at + 1).is_some_and(|next| matches!(next.occurs, Occurs::InsteadOfPrevious { .. }));
            match (field.occurs, count) {
                (Occurs::Once | Occurs::UpTo { .. }, 0) if !has_alternative => missing.push(name),
                (Occurs::UpTo { most, code }, _) if count > most => {
                    self.add(parent, code, &format!("has {count} of {name}, and the most is {most}"));
                }
                (Occurs::UpTo { .. } | Occurs::Freely, _) => {}
                (_, 2..) => self.add(parent, STRUCTURE, &format!("has {name} {count} times, and may have it once")),
                (Occurs::InsteadOfPrevious { neither, both }, _) => {
                    let other = fields[at - 1].name;
                    match (counts[at - 1], count) {
                        (0, 0) => self.add(parent, neither, &format!("needs {other} or {name}")),
                        (1.., 1..) => self.add(parent, both, &format!("may not have both {other} and {name}")),
                        _ => {}
                    }
                }
                (Occurs::Once | Occurs::Optional, _) => {}
            }
        }
        if !missing.is_empty() {
            self.add(parent, STRUCTURE, &format!("lacks {}", mcp_common::text::list(missing)));
        }
    }

    /// `problem` continues a sentence that starts with the name of the element being read, which is `field`.
    fn add(&mut self, field: &Field, code: u16, problem: &str) {
        let problem = format!("{} {problem}", self.name(field));
        self.findings.add_as(Check::Schema, code, problem);
    }

    /// Such as `Desglose/DetalleDesglose[2]/ClaveRegimen`.
    fn name(&self, field: &Field) -> String {
        let step = |(name, number): &(&str, Option<usize>)| match number {
            Some(number) => format!("{name}[{number}]"),
            None => (*name).to_owned(),
        };
        if self.path.is_empty() {
            field.name.to_owned()
        } else {
            self.path.iter().map(step).collect::<Vec<_>>().join("/")
        }
    }
}
