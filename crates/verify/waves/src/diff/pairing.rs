//! Which of a waveform's variables stands for which of the model's signals.

use std::collections::BTreeMap;

use cryptosim_kernel::{Description, Signal};
use cryptosim_text::{Refusal, refuse};

use super::Map;
use super::control::{is_control, is_exponent};
use super::map::Entry;
use super::pair::{Cover, Gap, Pair};
use super::scope::{Controls, Found, Line, Scope, only};
use crate::read::Dump;
use crate::select;

/// What is compared, and what is not.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// What is compared, in the model's order.
    pub pairs: Vec<Pair>,
    /// The signals, or words of them, that the waveform lacks.
    pub missing: Vec<String>,
    /// The signals that the user left out.
    pub ignored: Vec<String>,
    /// The waveform's scope that holds the core.
    pub root: String,
    /// What the user should know, whatever the verdict.
    pub warnings: Vec<String>,
    pub(super) controls: Controls,
    pub(super) gaps: Vec<Gap>,
    pub(super) evidence: Evidence,
}

/// The signals that time a waveform, as its file names them.
#[derive(Clone, Debug)]
pub struct ControlNames {
    /// Values are sampled just before its active edge.
    pub clock: String,
    /// Cycle 0 follows the edge that samples it.
    pub start: Option<String>,
    /// No job starts while it is active.
    pub reset: Option<String>,
}

/// What it would show if all pairs agreed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Evidence {
    /// The datapath is among them, or the user asked for nothing else.
    Enough,
    /// They are the exponent's register: an operand, but nothing that is computed.
    Exponent,
    /// They are control signals, and the user wanted more.
    Control,
}

impl Evidence {
    fn of(design: &Description, compared: &[&str], missing: &[String], map: &Map) -> Self {
        let is_lacking = missing.iter().any(|it| !is_control(design, it.trim_start_matches(PART)));
        let is_named = |path: &&str| map.rename(path).is_some();
        if !is_lacking
            || compared.iter().all(is_named)
            || !compared.iter().all(|it| is_control(design, it))
        {
            Self::Enough
        } else if compared.iter().all(|path| is_exponent(design, path)) {
            Self::Exponent
        } else {
            Self::Control
        }
    }
}

const PART: &str = "part of ";

/// The scope that holds the most of the model's `signals`. Only a path with a scope of its own is
/// telling: a test bench often has wires named like the core's ports.
pub(super) fn locate<'a>(
    dump: &'a Dump,
    signals: &[Signal],
    map: &Map,
) -> Result<Scope<'a>, Refusal> {
    let mut scope = Scope::new(dump, map)?;
    if scope.root.is_none() {
        let mut votes = BTreeMap::<&str, (usize, usize)>::new();
        for Signal { path, .. } in
            signals.iter().filter(|signal| map.rename(&signal.path).is_none())
        {
            let all = scope.all(path);
            for found in &all {
                let (scoped, any) = votes.entry(found.above).or_default();
                (*scoped, *any) = (*scoped + usize::from(path.contains('.')), *any + 1);
            }
            if path.contains('.') {
                only(path, all)?;
            }
        }
        let best = votes.into_iter().max_by_key(|&(_, votes)| votes);
        scope.root = best.filter(|(_, (scoped, _))| *scoped > 0).map(|(root, _)| root.to_owned());
    }
    Ok(scope)
}

impl Pairing {
    /// Pairs the `selected` ones of `signals`.
    pub fn new(
        dump: &Dump,
        design: &Description,
        signals: &[Signal],
        selected: &[usize],
        map: &Map,
    ) -> Result<Self, Refusal> {
        if let Some(entry) =
            map.entries.iter().find(|entry| !signals.iter().any(|it| entry.covers(&it.path)))
        {
            return Err(refuse!(
                Unusable,
                "map",
                "line {} of the map: the model has no {}; ‹write_map› lists its signals",
                entry.line,
                entry.path
            ));
        }
        let unwanted = select("", signals, &map.ignore)
            .map_err(|cause| refuse!(Unusable, "map", "the map's `ignore`: {cause}"))?;
        let scope = locate(dump, signals, map)?;
        let advised = |cause: Refusal| {
            Refusal::new(cause.kind, cause.parameter, format!("{cause}{}", dump.advice()))
        };
        let (mut pairs, mut missing, mut ignored) = (Vec::<Pair>::new(), Vec::new(), Vec::new());
        let (mut gaps, mut compared, mut warnings) = (Vec::new(), Vec::new(), map.warnings());
        for (index, signal @ Signal { path, .. }) in signals.iter().enumerate() {
            if unwanted.contains(&index) || !selected.contains(&index) {
                ignored.push(path.clone());
                continue;
            }
            let found = find(&scope, path, map).map_err(advised)?;
            let cover = found.map(|found| Cover::new(index, signal, &found, map.latency(path)));
            let Some(cover) = cover.transpose()?.filter(|cover| !cover.pairs.is_empty()) else {
                missing.push(path.clone());
                continue;
            };
            if !cover.is_complete {
                missing.push(format!("{PART}{path}"));
                warnings.push(format!("the waveform has only part of {path}"));
            }
            if cover.has_more_words {
                warnings.push(format!("the words of {path} beyond the model's were not compared"));
            }
            compared.push(path.as_str());
            pairs.extend(cover.pairs);
            gaps.extend(cover.gaps);
        }
        let is_paired =
            |entry: &Entry| pairs.iter().any(|pair| entry.covers(&signals[pair.signal].path));
        if let Some(entry) = map.entries.iter().find(|it| {
            it.name.is_some() && !is_paired(it) && missing.iter().any(|path| it.covers(path))
        }) {
            let Entry { line, path, .. } = entry;
            return Err(refuse!(
                Unusable,
                "map",
                "line {line} of the map: the waveform has no signal of {path} under that name"
            ));
        }
        if pairs.is_empty() && !ignored.is_empty() {
            let lacked = if missing.is_empty() {
                "all are left out".to_owned()
            } else {
                format!("it lacks {}", missing.join(", "))
            };
            return Err(advised(refuse!(
                Unusable,
                "signals",
                "it shares no signal with those chosen for the comparison: {lacked}"
            )));
        }
        if pairs.is_empty() {
            return Err(advised(refuse!(
                Missing,
                "map",
                "it shares no signal with the model; ‹write_map› starts a map of its names"
            )));
        }
        if !missing.is_empty() && !dump.advice().is_empty() {
            warnings.push(format!("some signals count as absent{}", dump.advice()));
        }
        let evidence = Evidence::of(design, &compared, &missing, map);
        if compared.iter().all(|path| is_control(design, path)) {
            warnings.push("only control signals were compared, and none of the arithmetic".into());
        }
        let root = scope.root.as_deref().unwrap_or("").trim_end_matches('.').to_owned();
        let controls = scope.controls(map)?;
        Ok(Self { pairs, missing, ignored, root, warnings, controls, gaps, evidence })
    }

    /// The signals that time the waveform.
    pub fn control_names(&self) -> ControlNames {
        let Controls { clock, start, reset } = &self.controls;
        let name = |line: &Line| line.variable.name.clone();
        ControlNames {
            clock: name(clock),
            start: start.as_ref().map(name),
            reset: reset.as_ref().map(name),
        }
    }
}

/// A signal that the map names must be there. One in a scope that it names need not.
pub(super) fn find<'a>(
    scope: &Scope<'a>,
    path: &str,
    map: &Map,
) -> Result<Option<Found<'a>>, Refusal> {
    let Some((entry, name)) = map.rename(path) else {
        return scope.find(path, scope.root.is_none());
    };
    match scope.find(&name, true)? {
        None if entry.path == path => Err(refuse!(
            Unusable,
            "map",
            "line {} of the map: the waveform has no {name}",
            entry.line
        )),
        found => Ok(found),
    }
}
