//! Which of a waveform's variables stands for which of the model's signals.

use std::collections::BTreeMap;

use cryptosim_kernel::Signal;

use super::Map;
use super::map::Entry;
use super::scope::{Controls, Found, Scope, only};
use crate::read::{Dump, Error, Variable};
use crate::select;

/// A variable, and the bits of a model's signal that it is held to.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The signal's index in the model.
    pub signal: usize,
    /// The signal's path, with the word's index if the variable is one word of it.
    pub label: String,
    /// The waveform's side. If its width is another, the two are compared as numbers.
    pub variable: Variable,
    pub(super) offset: usize,
    /// The model's bits.
    pub width: usize,
    pub(super) latency: i64,
}

/// What is compared, and what is not.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// In the model's order.
    pub pairs: Vec<Pair>,
    /// The signals, or words of them, that the waveform lacks.
    pub missing: Vec<String>,
    /// The signals that the user left out.
    pub ignored: Vec<String>,
    /// The waveform's scope that holds the core.
    pub root: String,
    pub(super) controls: Controls,
}

/// The scope that holds the most of the model's `signals`. Only a path with a scope of its own is
/// telling: a test bench often has wires named like the core's ports.
pub(super) fn locate<'a>(
    dump: &'a Dump,
    signals: &[Signal],
    map: &Map,
) -> Result<Scope<'a>, Error> {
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
        signals: &[Signal],
        selected: &[usize],
        map: &Map,
    ) -> Result<Self, Error> {
        if let Some(entry) =
            map.entries.iter().find(|entry| !signals.iter().any(|it| entry.covers(&it.path)))
        {
            return Err(Error(format!(
                "line {} of the map: the model has no {}; --write-map lists its signals",
                entry.line, entry.path
            )));
        }
        let unwanted = select("", signals, &map.ignore)
            .map_err(|cause| Error(format!("the map's `ignore`: {cause}")))?;
        let scope = locate(dump, signals, map)?;
        let (mut pairs, mut missing, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for (index, signal @ Signal { path, .. }) in signals.iter().enumerate() {
            if unwanted.contains(&index) || !selected.contains(&index) {
                ignored.push(path.clone());
                continue;
            }
            let found = find(&scope, path, map)?;
            let own: Vec<Pair> = found
                .iter()
                .flat_map(|found| pair(index, signal, found, map.latency(path)))
                .collect();
            match own.iter().map(|pair| pair.width).sum() {
                0 => missing.push(path.clone()),
                bits if bits < signal.bits() => missing.push(format!("part of {path}")),
                _ => {}
            }
            pairs.extend(own);
        }
        let is_paired =
            |entry: &Entry| pairs.iter().any(|pair| entry.covers(&signals[pair.signal].path));
        if let Some(entry) = map.entries.iter().find(|it| {
            it.name.is_some() && !is_paired(it) && missing.iter().any(|path| it.covers(path))
        }) {
            let Entry { line, path, .. } = entry;
            return Err(Error(format!(
                "line {line} of the map: the waveform has no signal of {path} under that name"
            )));
        }
        if pairs.is_empty() && !ignored.is_empty() {
            let lacked = if missing.is_empty() {
                "all are left out".to_owned()
            } else {
                format!("it lacks {}", missing.join(", "))
            };
            return Err(Error(format!(
                "it shares no signal with those chosen for the comparison: {lacked}"
            )));
        }
        if pairs.is_empty() {
            return Err(Error(
                "it shares no signal with the model; --write-map starts a map of its names".into(),
            ));
        }
        let root = scope.root.as_deref().unwrap_or("").trim_end_matches('.').to_owned();
        Ok(Self { pairs, missing, ignored, root, controls: scope.controls(map)? })
    }

    /// The clock, and the start and reset signals if there are any.
    pub fn controls(&self) -> [Option<&str>; 3] {
        let Controls { clock, start, reset } = &self.controls;
        [Some(clock), start.as_ref(), reset.as_ref()].map(|line| Some(line?.variable.name.as_str()))
    }
}

/// A signal that the map names must be there. One in a scope that it names need not.
pub(super) fn find<'a>(
    scope: &Scope<'a>,
    path: &str,
    map: &Map,
) -> Result<Option<Found<'a>>, Error> {
    let Some((entry, name)) = map.rename(path) else {
        return scope.find(path, scope.root.is_none());
    };
    match scope.find(&name, true)? {
        None if entry.path == path => {
            Err(Error(format!("line {} of the map: the waveform has no {name}", entry.line)))
        }
        found => Ok(found),
    }
}

fn pair(index: usize, signal: &Signal, found: &Found<'_>, latency: i64) -> Vec<Pair> {
    let part = |label, variable: &Variable, offset, width| Pair {
        signal: index,
        label,
        variable: variable.clone(),
        offset,
        width,
        latency,
    };
    match found.pieces[..] {
        [(0, whole)] if !whole.path.ends_with("[0]") && !whole.path.ends_with(".w0") => {
            vec![part(signal.path.clone(), whole, 0, signal.bits())]
        }
        _ => {
            let words = found.pieces.iter().filter_map(|&(word, variable)| {
                let width = signal.depth.map_or(variable.width, |_| signal.width);
                let offset = word.checked_mul(width).filter(|&offset| offset < signal.bits())?;
                Some(part(format!("{}[{word}]", signal.path), variable, offset, width))
            });
            let mut words: Vec<Pair> = words.collect();
            words.sort_by_key(|pair| pair.offset);
            words.dedup_by_key(|pair| pair.offset);
            words
        }
    }
}
