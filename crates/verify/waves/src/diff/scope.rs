//! Looking names up among a waveform's variables, whatever scopes lie above them.

use std::collections::BTreeMap;

use cryptosim_text::{Refusal, refuse};

use super::Map;
use crate::read::{Dump, Name, Span, Variable, split_index};

const CLOCKS: [&str; 5] = ["clk", "clock", "clk_i", "i_clk", "aclk"];
const STARTS: [&str; 3] = ["start", "start_i", "i_start"];
const RESETS: [&str; 8] =
    ["reset", "rst", "rst_i", "!reset_n", "!rst_n", "!resetn", "!rstn", "!rst_ni"];

/// A variable under a name.
#[derive(Clone, Debug)]
pub(super) struct Piece<'a> {
    /// Those that follow the name: under `u`, `u[1][7]` has 1 and 7.
    pub(super) indices: Vec<i64>,
    pub(super) variable: &'a Variable,
}

/// A register, or the words, slices or bits of one.
#[derive(Clone, Debug)]
pub(super) struct Found<'a> {
    /// The scopes above the name that was looked up, with a dot after each.
    pub(super) above: &'a str,
    pub(super) pieces: Vec<Piece<'a>>,
    /// Whether the name ended in a range such as `[0:7]`. Single bits do not show their order.
    pub(super) is_ascending: bool,
}

impl Found<'_> {
    pub(super) fn nets(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|piece| piece.variable.net)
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
    /// By their paths, with each number of their last indices taken off.
    groups: BTreeMap<&'a str, Vec<Piece<'a>>>,
    /// The core's own scope, with a dot after it, once that is known.
    pub(super) root: Option<String>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(dump: &'a Dump, map: &Map) -> Result<Self, Refusal> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for variable in &dump.header.variables {
            let (mut path, mut indices) = (variable.path.as_str(), Vec::new());
            loop {
                groups.entry(path).or_default().push(Piece { indices: indices.clone(), variable });
                // A word's index and a bit's.
                let Some((stem, index)) = split_index(path).filter(|_| indices.len() < 2) else {
                    break;
                };
                indices.insert(0, index);
                path = stem;
            }
        }
        for pieces in groups.values_mut() {
            // Beside the register `top`, the constant `TOP` is not meant.
            let is_lower = |it: &Piece<'_>| {
                !it.variable.name.rsplit('.').take(1).any(|name| name.contains(char::is_uppercase))
            };
            if pieces.iter().any(is_lower) {
                pieces.retain(is_lower);
            }
            let place = |it: &Piece<'_>| {
                (it.indices.clone(), it.variable.span.map(Span::low), it.variable.net)
            };
            pieces.sort_by_cached_key(place);
            pieces.dedup_by_key(|piece| place(piece));
        }
        let mut scope = Self { groups, root: None };
        if let Some(name) = &map.scope {
            let wanted = Name::new(&format!("{name}.")).path;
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
                [] => return Err(refuse!(Unusable, "scope", "it has no scope {name}")),
                _ => {
                    return Err(refuse!(
                        Unusable,
                        "scope",
                        "the scope {name} is ambiguous: {}; give more of its path",
                        listed(&roots)
                    ));
                }
            });
        }
        Ok(scope)
    }

    /// Every distinct register whose path ends in `name`.
    pub(super) fn all(&self, name: &str) -> Vec<Found<'a>> {
        let Name { path: name, spans } = Name::new(name);
        let is_ascending = spans.last().is_some_and(|span| span.is_ascending());
        let found = self.groups.iter().filter_map(|(path, pieces)| {
            Some(Found { above: above(path, &name)?, pieces: pieces.clone(), is_ascending })
        });
        found.collect()
    }

    /// The register called `name` in the core. With `may_leave`, one further away will do.
    pub(super) fn find(&self, name: &str, may_leave: bool) -> Result<Option<Found<'a>>, Refusal> {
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
    pub(super) fn line(
        &self,
        given: Option<&str>,
        usual: &[&str],
    ) -> Result<Option<Line>, Refusal> {
        if given.is_some_and(|name| name.trim().is_empty()) {
            return Ok(None);
        }
        for name in given.as_ref().map_or(usual, std::slice::from_ref) {
            let plain = name.trim().trim_start_matches(['!', '~']);
            if let Some(&[Piece { variable, .. }]) =
                self.find(plain, true)?.as_ref().map(|found| &found.pieces[..])
                && variable.width == 1
            {
                return Ok(Some(Line {
                    variable: variable.clone(),
                    is_active_high: plain == name.trim(),
                }));
            }
        }
        given.map_or(Ok(None), |name| {
            Err(refuse!(Unusable, "map", "it has no one-bit signal {name}"))
        })
    }

    pub(super) fn controls(&self, map: &Map) -> Result<Controls, Refusal> {
        let missing = || {
            refuse!(
                Missing,
                "map",
                "it has no signal called clk or clock; name the clock in a ‹map›"
            )
        };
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
pub(super) fn only<'a>(
    name: &str,
    candidates: Vec<Found<'a>>,
) -> Result<Option<Found<'a>>, Refusal> {
    if candidates.iter().any(|found| found.nets().ne(candidates[0].nets())) {
        let scopes: Vec<&str> = candidates.iter().map(|found| found.above).collect();
        return Err(refuse!(
            Missing,
            "scope",
            "{name} is ambiguous, as it is in {}; choose one with ‹scope›",
            listed(&scopes)
        ));
    }
    Ok(candidates.into_iter().next())
}

fn listed(scopes: &[&str]) -> String {
    let shown: Vec<&str> = scopes.iter().take(6).map(|scope| scope.trim_end_matches('.')).collect();
    shown.join(" and ") + if scopes.len() > 6 { " and more" } else { "" }
}
