//! Gives a value to each variable that a panel needs, as Grafana would.

use std::collections::BTreeMap;
use std::time::Duration;

use mcp_common::{Error, Result, text};

use super::load::Clients;
use super::options::{self, ALL, Lookup};
use super::template::{self, Binding, Bindings};
use crate::model::metrics::evaluation::Range;
use crate::model::time::Window;
use crate::sources::grafana::dashboard::{Variable, only, some_of};

/// Grafana's default.
pub(crate) const USUAL_SCRAPE_INTERVAL: Duration = Duration::from_secs(15);
/// Into how many parts an interval variable's "auto" cuts the period, by default.
const AUTO_INTERVALS: u32 = 30;

pub(crate) struct Resolver<'a> {
    clients: &'a Clients,
    variables: Vec<&'a Variable>,
    window: Window,
    given: BTreeMap<String, Vec<String>>,
    /// For a variable that was not given, the values that go with those that were.
    implied: BTreeMap<String, Vec<String>>,
    pub bindings: Bindings,
    /// As a link to the dashboard states them.
    pub selected: Vec<(String, Vec<String>)>,
    /// "job=node", for each variable whose value the caller did not give and that has others.
    pub assumed: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        clients: &'a Clients,
        variables: Vec<&'a Variable>,
        typed: &BTreeMap<String, String>,
        window: Window,
    ) -> Result<Self> {
        let mut given = BTreeMap::new();
        for (name, value) in typed {
            let bare = name.trim().trim_start_matches("var-").trim_start_matches('$');
            let exact = variables.iter().find(|variable| variable.name == bare);
            let variable = exact
                .or_else(|| variables.iter().find(|variable| text::words(&variable.name) == text::words(bare)))
                .ok_or_else(|| {
                    let known = some_of(variables.iter().map(|variable| variable.name.clone()));
                    Error::caller(format!(
                        "The dashboard has no variable `{}`. It has {known}.",
                        text::truncate(name, 60)
                    ))
                })?;
            let values = match value.trim() {
                all if all == ALL || variable.includes_all && all.eq_ignore_ascii_case("all") => vec![ALL.to_owned()],
                list if variable.is_multi => list.split(',').map(|value| value.trim().to_owned()).collect(),
                value => vec![value.to_owned()],
            };
            given.insert(variable.name.clone(), values);
        }
        let bindings =
            template::with_time(&Bindings::new(), window, Range::with_chosen_step(window).step, USUAL_SCRAPE_INTERVAL);
        Ok(Self {
            clients,
            variables,
            window,
            given,
            implied: BTreeMap::new(),
            bindings,
            selected: Vec::new(),
            assumed: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Binds the variables in `texts`, after those on which they depend.
    pub(crate) async fn resolve(&mut self, texts: &[&str]) -> Result<()> {
        let mut needed = Vec::new();
        for name in texts.iter().flat_map(|text| template::names_in(text)) {
            self.order(name, &mut Vec::new(), &mut needed);
        }
        let (sources, others): (Vec<_>, Vec<_>) =
            needed.into_iter().partition(|variable| variable.kind == "datasource");
        for variable in sources {
            self.bind_data_source(variable).await?;
        }
        for variable in others.iter().filter(|variable| self.given.contains_key(&variable.name)).collect::<Vec<_>>() {
            // This only improves the choice: a failure that matters shows again when the variables are bound.
            self.follow_given(variable).await.ok();
        }
        for variable in others {
            self.bind(variable).await?;
        }
        let unused: Vec<_> = self.given.keys().filter(|name| !self.bindings.contains_key(*name)).collect();
        self.notes
            .extend((!unused.is_empty()).then(|| format!("This panel does not depend on {}.", text::list(unused))));
        Ok(())
    }

    fn order(&self, name: &str, visiting: &mut Vec<&'a str>, ordered: &mut Vec<&'a Variable>) {
        let Some(&variable) = self.variables.iter().find(|variable| variable.name == name) else { return };
        if visiting.contains(&name) || ordered.iter().any(|done| done.name == name) {
            return;
        }
        visiting.push(&variable.name);
        let texts = [&variable.query].into_iter().chain(&variable.source.name).chain(&variable.regex);
        for parent in texts.flat_map(|text| template::names_in(text)) {
            self.order(parent, visiting, ordered);
        }
        ordered.push(variable);
    }

    async fn bind_data_source(&mut self, variable: &Variable) -> Result<()> {
        let name = &variable.name;
        let given = self.given.get(name).map(|given| given.join(","));
        let chosen = self.clients.data_source_for(variable, given.as_deref()).await?;
        self.bindings.insert(name.clone(), Binding::one(&chosen.uid));
        self.selected.push((name.clone(), vec![chosen.uid]));
        Ok(())
    }

    /// Mends the letter case of a given value, and finds the values of the variables before it that go with it:
    /// a host that is given must not be looked for in the first job.
    async fn follow_given(&mut self, variable: &Variable) -> Result<()> {
        let Some(Lookup::LabelValues { selector, label }) = Lookup::parse(&variable.query) else { return Ok(()) };
        let source = self.clients.data_source(&variable.source, &self.bindings).await?;
        let mut bindings = self.bindings.clone();
        bindings.extend(self.given.iter().filter(|(_, values)| *values != &[ALL]).map(|(name, values)| {
            (name.clone(), Binding { values: values.clone(), is_list: true, is_typed: true, pattern: None })
        }));
        let (loose, parents) = options::loosen(selector.unwrap_or_default(), |name| !bindings.contains_key(name))?;
        if !bindings.contains_key(&variable.name) || template::names_in(&loose).any(|name| !bindings.contains_key(name))
        {
            return Ok(());
        }
        let filled = template::fill_query(&loose, &bindings)?;
        let offered = self.clients.label_values(&source, label, selector.and(Some(&filled)), self.window).await?;
        let values = self.spelt_as_offered(variable, &options::refine(variable, offered, &bindings)?);
        bindings.entry(variable.name.clone()).or_default().values.clone_from(&values);
        self.given.insert(variable.name.clone(), values);

        let narrow = loose.replacen('{', &format!("{{{label}=\"${{{}}}\",", variable.name), 1);
        let narrow = template::fill_query(&narrow, &bindings)?;
        for (label, parent) in parents {
            let values = self.clients.label_values(&source, &label, Some(&narrow), self.window).await?;
            self.implied.insert(parent, values);
        }
        Ok(())
    }

    fn spelt_as_offered(&mut self, variable: &Variable, offered: &[String]) -> Vec<String> {
        let mut values = self.given.get(&variable.name).cloned().unwrap_or_default();
        for value in values.iter_mut().filter(|value| *value != ALL && !offered.contains(value)) {
            match only(offered.iter().filter(|option| option.eq_ignore_ascii_case(value))) {
                Some(option) => value.clone_from(option),
                None => self.notes.push(format!(
                    "\"{}\" is not among the values of {}: {}.",
                    text::truncate(value, 80),
                    variable.name,
                    some_of(offered.iter().cloned())
                )),
            }
        }
        values
    }

    async fn bind(&mut self, variable: &Variable) -> Result<()> {
        let name = &variable.name;
        let given = self.given.get(name).cloned();
        let (selected, offered) = match given.clone() {
            Some(_) if variable.kind == "custom" => {
                let offered = options::listed(&variable.query);
                (self.spelt_as_offered(variable, &offered), offered)
            }
            Some(all) if all == [ALL] && variable.all_value.is_none() => (all, self.offered(variable).await?),
            Some(values) => (values, Vec::new()),
            None => self.select(variable).await?,
        };
        let is_list = variable.is_multi || variable.includes_all;
        let binding = match selected.as_slice() {
            [all] if all == ALL => {
                Binding { values: offered, pattern: variable.all_value.clone(), is_list: true, is_typed: false }
            }
            [auto] if variable.kind == "interval" && (auto == "auto" || auto.starts_with("$__auto")) => {
                Binding::one(format!("{}s", (self.window.length() / AUTO_INTERVALS).as_secs().max(10)))
            }
            _ => {
                let is_typed = given.is_some() && !selected.iter().all(|value| offered.contains(value));
                Binding { values: selected.clone(), pattern: None, is_list, is_typed }
            }
        };
        self.bindings.insert(name.clone(), binding);
        self.selected.push((name.clone(), selected));
        Ok(())
    }

    /// For a variable that was not given: the values chosen, and those on offer.
    async fn select(&mut self, variable: &Variable) -> Result<(Vec<String>, Vec<String>)> {
        let (name, saved) = (&variable.name, &variable.saved);
        match variable.kind.as_str() {
            "query" | "custom" => {}
            "interval" if saved.is_empty() => {
                return Ok((options::listed(&variable.query).into_iter().take(1).collect(), Vec::new()));
            }
            kind if kind == "constant" || saved.is_empty() => return Ok((vec![variable.query.clone()], Vec::new())),
            _ => return Ok((saved.clone(), Vec::new())),
        }
        let mut offered = match self.offered(variable).await {
            Ok(offered) => offered,
            Err(error) if !saved.is_empty() && (saved != &[ALL] || variable.all_value.is_some()) => {
                self.notes.push(format!(
                    "The saved value of {name} was used, because its options could not be read. {error}"
                ));
                return Ok((saved.clone(), Vec::new()));
            }
            Err(Error::Caller(why)) => {
                return Err(Error::caller(format!(
                    "Give `{name}` in `variables`: its options could not be read. {why}"
                )));
            }
            Err(error) => return Err(error),
        };
        if let Some(implied) =
            self.implied.get(name).filter(|implied| implied.iter().any(|value| offered.contains(value)))
        {
            offered.retain(|value| implied.contains(value));
        }
        let selected = options::usual(variable, &offered);
        if offered.is_empty() {
            self.assumed.extend(selected.is_empty().then(|| format!("an empty {name}")));
            self.notes.push(format!(
                "The variable {name} has no values in this period: {} finds none.",
                template::fill_text(&variable.query, &self.bindings)
            ));
        } else if offered.len() > selected.len() && selected != [ALL] {
            self.assumed.push(format!("{name}={}", selected.join(",")));
            self.notes.push(format!(
                "{name} was not given in `variables`. Its values: {}.",
                some_of(offered.iter().cloned())
            ));
        }
        Ok((selected, offered))
    }

    async fn offered(&self, variable: &Variable) -> Result<Vec<String>> {
        if variable.kind != "query" {
            return Ok(options::listed(&variable.query));
        }
        let source = self.clients.data_source(&variable.source, &self.bindings).await?;
        let query = template::fill_query(&variable.query, &self.bindings)?;
        let values = self.clients.look_up(&source, &query, self.window).await?;
        options::refine(variable, values, &self.bindings)
    }
}
