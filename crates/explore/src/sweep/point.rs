//! The points that a study names.

use cryptosim_catalog::ecc::{Algorithm, Curve, Memory};
use cryptosim_catalog::spec::{Controller, Spec};
use cryptosim_catalog::system::MOST_CORES;
use cryptosim_text::refuse;

use super::Study;
use crate::Error;

const MOST_POINTS: usize = 100_000;

/// A design as `--arch` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Arch {
    Serial,
    CarrySave,
    Systolic,
    Accelerator,
    Engine,
    Ecc,
}

impl Arch {
    pub(super) const RSA: [Self; 5] =
        [Self::Serial, Self::CarrySave, Self::Systolic, Self::Accelerator, Self::Engine];
    pub(super) const ALL: [Self; 6] =
        [Self::Serial, Self::CarrySave, Self::Systolic, Self::Accelerator, Self::Engine, Self::Ecc];

    /// On the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::CarrySave => "carry-save",
            Self::Systolic => "systolic",
            Self::Accelerator => "accelerator",
            Self::Engine => "engine",
            Self::Ecc => "ecc",
        }
    }

    pub(super) fn is_system(self) -> bool {
        matches!(self, Self::Accelerator | Self::Engine)
    }

    /// The processors or copies to try, unless the study counts them.
    pub(super) fn usual_counts(self) -> &'static [usize] {
        if self == Self::Engine { &[1, 2, 4, 8, 16] } else { &[1] }
    }
}

/// One design at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The design.
    pub arch: Arch,
    /// Its processor.
    pub spec: Spec,
    /// The key's or the field's length.
    pub bits: usize,
    /// The curve, for `ecc`.
    pub curve: Option<Curve>,
    /// Whether an operation is two halves.
    pub crt: bool,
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
        let is_counted = self.cores > 1 || self.arch == Arch::Engine;
        if is_counted { format!("{design} x{}", self.cores) } else { design }
    }

    pub(super) fn describe_without(&self, without: Without) -> String {
        let mut parts = vec![self.arch.name().to_owned()];
        match self.spec {
            Spec::Serial { variant, s } => {
                parts.extend((variant == Controller::Cilardo).then(|| "cilardo".to_owned()));
                parts.extend((without == Without::Cores).then(|| format!("S={s}")));
            }
            Spec::Systolic { radix, window, arrays } => {
                parts.extend((radix > 2).then(|| format!("radix={radix}")));
                parts.extend((window > 1).then(|| format!("window={window}")));
                parts.extend((arrays > 1).then(|| format!("arrays={arrays}")));
            }
            Spec::Ecc { multipliers, algorithm, .. } => {
                parts.push(format!("multipliers={multipliers}"));
                parts.extend((algorithm == Algorithm::Ladder).then(|| "ladder".to_owned()));
            }
            Spec::CarrySave => {}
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
        let counts = study.cores.as_deref().unwrap_or(arch.usual_counts());
        for (bits, curve, crt) in tasks(study, arch) {
            for spec in specs(study, arch) {
                let point = |&cores| Point { arch, spec, bits, curve: curve.cloned(), crt, cores };
                points.extend(counts.iter().map(point));
                if points.len() > MOST_POINTS {
                    return Err(refuse!(
                        OutOfRange,
                        "study",
                        "the study has more than {MOST_POINTS} points; shorten its lists"
                    )
                    .into());
                }
            }
        }
    }
    Ok(points)
}

/// Each size, with its curve and whether it runs in halves.
fn tasks(study: &Study, arch: Arch) -> Vec<(usize, Option<&Curve>, bool)> {
    if arch == Arch::Ecc {
        return study.curve.iter().map(|curve| (curve.bits(), Some(curve), false)).collect();
    }
    let crt = if study.verifies { &[false][..] } else { &study.crt };
    pairs(&study.bits, crt).map(|(bits, crt)| (bits, None, crt)).collect()
}

/// Lazy, since the lists may multiply to far more than a study can hold.
fn specs<'a>(study: &'a Study, arch: Arch) -> Box<dyn Iterator<Item = Spec> + 'a> {
    match arch {
        Arch::Serial | Arch::Accelerator | Arch::Engine => Box::new(
            pairs(&study.variant, &study.s).map(|(variant, s)| Spec::Serial { variant, s }),
        ),
        Arch::CarrySave => Box::new([Spec::CarrySave].into_iter()),
        Arch::Systolic => Box::new(study.radix.iter().flat_map(|&radix| {
            let spec = move |(window, arrays)| Spec::Systolic { radix, window, arrays };
            pairs(&study.window, &study.arrays).map(spec)
        })),
        Arch::Ecc => {
            let memory = Memory::Distributed;
            let spec = move |(multipliers, algorithm)| Spec::Ecc { multipliers, algorithm, memory };
            Box::new(pairs(&study.multipliers, &study.algorithm).map(spec))
        }
    }
}

fn pairs<'a, A: Copy, B: Copy>(
    outer: &'a [A],
    inner: &'a [B],
) -> impl Iterator<Item = (A, B)> + 'a {
    outer.iter().flat_map(move |&a| inner.iter().map(move |&b| (a, b)))
}
