//! Looking names up among a waveform's variables, whatever scopes lie above them.

use std::collections::BTreeMap;

use super::Map;
use crate::read::{Dump, Error, Variable, canonical};

const CLOCKS: [&str; 5] = ["clk", "clock", "clk_i", "i_clk", "aclk"];
const STARTS: [&str; 3] = ["start", "start_i", "i_start"];
const RESETS: [&str; 8] =
    ["reset", "rst", "rst_i", "!reset_n", "!rst_n", "!resetn", "!rstn", "!rst_ni"];

/// A register, or the words or bits of one.
#[derive(Clone, Debug)]
pub(super) struct Found<'a> {
    /// The scopes above the name that was looked up, with a dot after each.
    pub(super) above: &'a str,
    /// Each with its index; a whole register has 0.
    pub(super) pieces: Vec<(usize, &'a Variable)>,
}

impl Found<'_> {
    fn nets(&self) -> Vec<usize> {
        self.pieces.iter().map(|piece| piece.1.net).collect()
    }
}

/// A one-bit signal and its active level.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) variable: Variable,
    pub(super) is_active_high: bool,
}

/// What times the waveform.
#[derive(Clone, Debug)]
pub(super) struct Controls {
    pub(super) clock: Line,
    pub(super) start: Option<Line>,
    pub(super) reset: Option<Line>,
}

pub(super) struct Scope<'a> {
    /// By their paths without an index.
    groups: BTreeMap<&'a str, Vec<(usize, &'a Variable)>>,
    /// The core's own scope, with a dot after it, once that is known.
    pub(super) root: Option<String>,
}

/// `u[3]`, and `u.w3` as we write it, are word 3 of `u`.
fn split_index(path: &str) -> Option<(&str, usize)> {
    let (stem, index) = path
        .strip_suffix(']')
        .and_then(|it| it.rsplit_once('['))
        .or_else(|| path.rsplit_once(".w"))?;
    Some((stem, index.parse().ok()?))
}

impl<'a> Scope<'a> {
    pub(super) fn new(dump: &'a Dump, map: &Map) -> Result<Self, Error> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for variable in &dump.variables {
            groups.entry(variable.path.as_str()).or_default().push((0, variable));
            if let Some((stem, index)) = split_index(&variable.path) {
                groups.entry(stem).or_default().push((index, variable));
            }
        }
        for pieces in groups.values_mut() {
            // Beside the register `top`, the constant `TOP` is not meant.
            let is_lower = |it: &(usize, &Variable)| {
                !it.1.name.rsplit('.').take(1).any(|name| name.contains(char::is_uppercase))
            };
            if pieces.iter().any(is_lower) {
                pieces.retain(is_lower);
            }
            pieces.dedup_by_key(|(index, variable)| (*index, variable.net));
        }
        let mut scope = Self { groups, root: None };
        if let Some(name) = &map.scope {
            let wanted = canonical(&format!("{name}."));
            let prefixes = scope
                .groups
                .keys()
                .flat_map(|path| path.match_indices('.').map(|dot| &path[..=dot.0]));
            let mut roots: Vec<&str> =
                prefixes.filter(|prefix| above(prefix, &wanted).is_some()).collect();
            roots.sort();
            roots.dedup();
            scope.root = Some(match roots[..] {
                _ if roots.contains(&wanted.as_str()) => wanted,
                [only] => only.to_owned(),
                [] => return Err(Error(format!("it has no scope {name}"))),
                _ => {
                    return Err(Error(format!(
                        "the scope {name} is ambiguous: {}; give more of its path",
                        listed(&roots)
                    )));
                }
            });
        }
        Ok(scope)
    }

    /// Every distinct register whose path ends in `name`.
    pub(super) fn all(&self, name: &str) -> Vec<Found<'a>> {
        let name = canonical(name);
        let found = self.groups.iter().filter_map(|(path, pieces)| {
            Some(Found { above: above(path, &name)?, pieces: pieces.clone() })
        });
        found.collect()
    }

    /// The register called `name` in the core. With `may_leave`, one further away will do.
    pub(super) fn find(&self, name: &str, may_leave: bool) -> Result<Option<Found<'a>>, Error> {
        let (all, root) = (self.all(name), self.root.as_deref().unwrap_or(""));
        let distance = |found: &Found<'_>| match found.above {
            scopes if scopes == root => Some((0, 0)),
            scopes if scopes.starts_with(root) => {
                (may_leave || name.contains('.')).then_some((2, 0))
            }
            scopes if root.starts_with(scopes) => {
                may_leave.then_some((1, root.len() - scopes.len()))
            }
            _ => may_leave.then_some((3, 0)),
        };
        let least = all.iter().filter_map(distance).min();
        only(
            name,
            all.iter()
                .filter(|found| least.is_some() && distance(found) == least)
                .cloned()
                .collect(),
        )
    }

    /// The one-bit signal `given` by the user, or else the first of the `usual` names.
    pub(super) fn line(&self, given: Option<&str>, usual: &[&str]) -> Result<Option<Line>, Error> {
        if given.is_some_and(|name| name.trim().is_empty()) {
            return Ok(None);
        }
        for name in given.as_ref().map_or(usual, std::slice::from_ref) {
            let plain = name.trim().trim_start_matches(['!', '~']);
            if let Some(&[(_, variable)]) =
                self.find(plain, true)?.as_ref().map(|found| &found.pieces[..])
                && variable.width == 1
            {
                return Ok(Some(Line {
                    variable: variable.clone(),
                    is_active_high: plain == name.trim(),
                }));
            }
        }
        given.map_or(Ok(None), |name| Err(Error(format!("it has no one-bit signal {name}"))))
    }

    pub(super) fn controls(&self, map: &Map) -> Result<Controls, Error> {
        let missing =
            || Error("it has no signal called clk or clock; name the clock in a --map".into());
        Ok(Controls {
            clock: self.line(map.clock.as_deref(), &CLOCKS)?.ok_or_else(missing)?,
            start: if map.first_cycle.is_some() {
                None
            } else {
                self.line(map.start.as_deref(), &STARTS)?
            },
            reset: self.line(map.reset.as_deref(), &RESETS)?,
        })
    }
}

/// What stands before `name` in `path`, if that is whole scopes.
fn above<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    path.strip_suffix(name).filter(|scopes| scopes.is_empty() || scopes.ends_with('.'))
}

/// The one of the `candidates`, unless they are different nets.
pub(super) fn only<'a>(name: &str, candidates: Vec<Found<'a>>) -> Result<Option<Found<'a>>, Error> {
    if candidates.iter().any(|found| found.nets() != candidates[0].nets()) {
        let scopes: Vec<&str> = candidates.iter().map(|found| found.above).collect();
        return Err(Error(format!(
            "{name} is ambiguous, as it is in {}; choose one with --scope",
            listed(&scopes)
        )));
    }
    Ok(candidates.into_iter().next())
}

fn listed(scopes: &[&str]) -> String {
    let shown: Vec<&str> = scopes.iter().take(6).map(|scope| scope.trim_end_matches('.')).collect();
    shown.join(" and ") + if scopes.len() > 6 { " and more" } else { "" }
}
