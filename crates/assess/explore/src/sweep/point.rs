//! The points that a study names.

use cryptosim_catalog::block::{Block, Bus, Rsa};
use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_catalog::system::MOST_CORES;
use cryptosim_catalog::{Arch, Choice, Operation};
use cryptosim_reference::signature::Hash;
use cryptosim_text::{Kind, Refusal, refuse, require};
use itertools::Itertools;

use super::Study;
use crate::Error;

const MOST_POINTS: usize = 100_000;

/// The parameter that plots have as an axis.
pub(super) const WORD_SIZE: &str = "s";

/// The processors or copies that are listed for `arch`.
pub(super) fn counts(study: &Study, arch: Arch) -> &[usize] {
    study.cores.as_deref().unwrap_or(if arch == Arch::Engine { &[1, 2, 4, 8, 16] } else { &[1] })
}

/// One design at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The design.
    pub choice: Choice,
    /// The key's or the field's length.
    pub bits: usize,
    /// The curve, for `ecc`.
    pub curve: Option<Curve>,
    /// The operation and its curve, for the signature engine.
    pub scheme: Option<Scheme>,
    /// Whether an operation is two halves.
    pub crt: bool,
    /// With one, it is a block on that bus, for this purpose.
    pub block: Option<(Bus, Purpose)>,
    /// The engine's processors, or copies of any other design side by side.
    pub cores: usize,
}

/// What a description leaves out, as a plot has it on an axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Without {
    Cores,
    CoresAndWordSize,
}

impl Point {
    /// In a few words, such as `engine S=64 CRT x8`.
    pub fn describe(&self) -> String {
        let design = self.describe_without(Without::Cores);
        let is_counted = self.cores > 1 || self.choice.arch() == Arch::Engine;
        if is_counted { format!("{design} x{}", self.cores) } else { design }
    }

    /// Whether it has copies, or halves.
    pub(super) fn has_several_cores(&self) -> bool {
        self.cores > 1 || self.crt
    }

    /// One copy of it, if it is a block.
    pub fn build_block(&self) -> Result<Option<Block>, Error> {
        let Some((bus, purpose)) = self.block else { return Ok(None) };
        let task = match (&self.scheme, purpose) {
            (Some(scheme), _) => {
                return Ok(Some(Block::engine(
                    &self.choice.build_pka(scheme.clone(), Some(self.bits))?,
                    bus,
                )));
            }
            (None, Purpose::Verify) => Rsa::Verify(Hash::Sha256),
            (None, Purpose::Sign | Purpose::Agree) if self.crt => Rsa::SignByCrt(2),
            (None, Purpose::Sign | Purpose::Agree) => Rsa::Sign,
        };
        Ok(Some(Block::rsa(self.choice, self.bits, task, bus)?))
    }

    /// Whether the two differ in their cores at most.
    pub(super) fn is_same_design(&self, other: &Self) -> bool {
        (self.choice, self.crt) == (other.choice, other.crt) && self.is_same_task(other)
    }

    pub(super) fn is_same_task(&self, other: &Self) -> bool {
        self.bits == other.bits && self.curve == other.curve && self.scheme == other.scheme
    }

    pub(super) fn describe_without(&self, without: Without) -> String {
        let mut parts = vec![self.choice.arch().name().to_owned()];
        for setting in self.choice.settings().iter().filter(|setting| !setting.is_implied()) {
            parts.extend(match (setting.word(), setting.parameter.name) {
                (_, name) if setting.parameter.is_switch() => Some(name.replace('_', "-")),
                (Some(word), _) => (!setting.is_default()).then(|| word.to_owned()),
                (None, WORD_SIZE) => (without == Without::Cores).then(|| format!("S={setting}")),
                (None, name) => Some(format!("{}={setting}", name.replace('_', "-"))),
            });
        }
        parts.extend(self.crt.then(|| "CRT".to_owned()));
        parts.join(" ")
    }
}

/// Every combination of the study's lists.
pub(super) fn listed(study: &Study) -> Result<Vec<Point>, Error> {
    if study.cores.iter().flatten().any(|count| !(1..=MOST_CORES).contains(count)) {
        return Err(refuse!(OutOfRange, "cores", "choose ‹cores› from 1 to {MOST_CORES}").into());
    }
    let mut points = Vec::new();
    for &arch in &study.arch {
        let (before, mut conflict) = (points.len(), None);
        let counts = counts(study, arch);
        for task in tasks(study, arch)? {
            for choice in choices(study, arch) {
                let choice = match choice {
                    // Lists may cross at options that do not go together.
                    Err(refusal) if refusal.kind == Kind::Inapplicable => {
                        conflict = Some(refusal);
                        continue;
                    }
                    other => other?,
                };
                let point = |&cores| Point { choice, cores, ..task.clone() };
                points.extend(counts.iter().map(point));
                require!(
                    points.len() <= MOST_POINTS,
                    OutOfRange,
                    "study",
                    "the study has more than {MOST_POINTS} points; shorten its lists"
                );
            }
        }
        if let Some(refusal) = conflict.filter(|_| points.len() == before) {
            return Err(refusal.into());
        }
    }
    Ok(points)
}

/// For each task, a point for each architecture with CRT and without, from which a search starts.
pub(super) fn starts(study: &Study) -> Result<Vec<Vec<Point>>, Refusal> {
    let mut all: Vec<Vec<Point>> = Vec::new();
    for &arch in &study.arch {
        for point in tasks(study, arch)? {
            match all.iter_mut().find(|starts| starts[0].is_same_task(&point)) {
                Some(starts) => starts.push(point),
                None => all.push(vec![point]),
            }
        }
    }
    Ok(all)
}

/// One of `arch` as it is by default, at each size or curve, and in halves or not.
fn tasks(study: &Study, arch: Arch) -> Result<Vec<Point>, Refusal> {
    let choice = Choice::usual(arch);
    let block = study.bus.map(|bus| (bus, study.purpose));
    let at = |bits| Point { choice, bits, curve: None, scheme: None, crt: false, block, cores: 1 };
    let curves = study.curve.iter().cloned().map(Some);
    if arch.does(Operation::Protocols) {
        let point = |curve| {
            let scheme = Scheme::new(study.purpose, curve, None)?;
            let sized = at(scheme.p().bits() as usize);
            Ok(Point { scheme: Some(scheme), ..sized })
        };
        return curves.chain(study.has_25519.then_some(None)).map(point).collect();
    }
    if arch.does(Operation::Points) {
        let point = |curve: &Curve| Point { curve: Some(curve.clone()), ..at(curve.bits()) };
        return Ok(study.curve.iter().map(point).collect());
    }
    let crt = if study.verifies() { &[false][..] } else { &study.crt };
    let sizes = study.bits.iter().cartesian_product(crt);
    Ok(sizes.map(|(&bits, &crt)| Point { crt, ..at(bits) }).collect())
}

/// Every combination of the design's parameters, the last changing fastest. Lazy, since the lists
/// may multiply to far more than a study can hold.
fn choices(study: &Study, arch: Arch) -> impl Iterator<Item = Result<Choice, Refusal>> {
    let axes = arch.description().parameters.iter().map(|parameter| study.axis(parameter));
    axes.multi_cartesian_product().map(move |settings| {
        let pairs = settings.iter().map(|setting| (setting.parameter.name, setting.to_string()));
        Ok(Choice::parse(arch, pairs.rev())?.choice)
    })
}
