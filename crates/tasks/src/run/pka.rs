//! A signature, a verification or a key agreement on the signature engine.

use cryptosim_catalog::pka::{Loaded, Outcome, Scheme};
use cryptosim_catalog::{Mode, Run as _};
use cryptosim_kernel::Bits;
use cryptosim_ops::Value;
use cryptosim_pka::Config;
use cryptosim_reference::signature::bytes;
use cryptosim_text::require;
use num_bigint::BigUint;
use serde::Serialize;

use super::Toggles;
use super::request::{Request, Setup};
use super::trace::{Label, RowKind, TraceSink};
use super::views::Views;
use crate::fields::{Hex, Named, Phases, as_word, hex, parameters};
use crate::hardware::Hardware;
use crate::job::{Protocol, only_for};
use crate::subject::Subject;
use crate::{Privacy, Result};

/// The engine, its curve and one run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The architecture's name.
    pub arch: &'static str,
    /// The design's parameters.
    #[serde(flatten)]
    pub settings: Named<cryptosim_catalog::Value>,
    /// The curve's name, or its file's.
    pub curve: String,
    /// The longest field that the design holds.
    pub bits: usize,
    /// The Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// The share of the cycles in which a multiplier takes two words.
    pub multiplier_usage: f64,
    /// How the design was run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// The chip that the timing table is for.
    pub device: Option<String>,
    /// The clock and area.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The field's prime p.
    pub modulus: Hex,
    /// A list, as scripts find it for every design.
    pub runs: [Run; 1],
    /// The engine's sizes.
    #[serde(skip)]
    pub config: Config,
    /// The seed, if it chose any input.
    #[serde(skip)]
    pub seed: Option<u64>,
}

/// One job, with the fields of its operation.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// The operation's name in vector sets.
    pub op: &'static str,
    /// What the host wrote. A secret of the user's is `None`, unless they asked for it.
    #[serde(flatten)]
    pub inputs: Named<Option<Value>>,
    /// What it read.
    #[serde(flatten)]
    pub outputs: Named<Value>,
    /// The edges from start to done, which are the same for every job.
    pub cycles: u64,
    /// Their time, if the table gives a period.
    pub time_ns: Option<f64>,
    /// `cycles` by phase.
    #[serde(flatten)]
    pub phases: Phases,
    /// With a power trace, its sums.
    #[serde(flatten)]
    pub toggles: Option<Toggles>,
}

pub(super) fn execute(
    request: &Request,
    Setup { mode, table, mut watch }: Setup,
    sink: &mut dyn TraceSink,
) -> Result<Report> {
    only_for("‹arch› ecc", [("export", request.export.is_some())])?;
    only_for(
        "the designs whose host does more than hash",
        [("blind", request.blinding.all().is_on())],
    )?;
    let Protocol { loaded, is_given, is_secret, is_seeded } =
        request.signature.plan(&request.design, &request.job, &request.point, sink)?;
    let (design, config) = (&loaded.design, loaded.design.program.config);
    let (arch, scheme) = (design.choice.arch().name(), &design.scheme);
    let hardware = Hardware::bare(&design.timing(table.as_ref()), table.as_ref(), arch)?;
    let is_keys = is_secret && request.point.scalar.is_none() && request.job.key.is_some();
    require!(
        !is_keys || !watch.has_file() || request.job.op.is_some() || request.show_private,
        Missing,
        "op",
        "a waveform or power trace reveals the key's scalar; if you want that, name the ‹op› for a file that only you may read, or ‹show_private›"
    );
    watch.follow(Privacy::new(is_secret, request.show_private), sink)?;
    hardware.warn(sink);

    let subject = Subject::new(loaded.clone());
    watch.check(&subject)?;
    let mut views = Views::begin(watch, &subject, scheme.name(), sink);
    views.open_results(RowKind::Command, &["value"], config.r_bits() + 1)?;
    let Outcome { answer, cycles, phases } =
        watched(&mut views, &loaded, mode, hardware.period_ns())?;
    let hidden = if is_given && !request.show_private { scheme.secrets() } else { 0 };
    let inputs = scheme.inputs().into_iter().zip(loaded.inputs()).enumerate();
    let valid = answer.is_valid().map(|it| ("valid", Value::Flag(it)));
    let numbers = answer.numbers().map(|(name, it)| (*name, Value::Number(it.clone())));
    let run = Run {
        op: scheme.name(),
        inputs: inputs
            .map(|(place, ((name, bits), it))| {
                (name, (place >= hidden).then(|| typed(scheme, bits, it)))
            })
            .collect(),
        outputs: valid.into_iter().chain(numbers).collect(),
        cycles,
        time_ns: hardware.time_ns(cycles),
        phases: Phases(phases),
        toggles: views.finish()?,
    };
    Ok(Report {
        arch,
        settings: parameters(design.choice, &[]),
        curve: scheme.curve_name().to_owned(),
        bits: config.bits,
        r_bits: config.r_bits(),
        multiplier_usage: design.program.usage(),
        mode,
        device: hardware.device.clone(),
        modulus: hex(scheme.p()),
        runs: [run],
        hardware,
        config,
        seed: is_seeded.then(|| request.job.seed()),
    })
}

/// An input of these `bits` as a set of vectors has it.
fn typed(scheme: &Scheme, bits: Option<usize>, number: &BigUint) -> Value {
    match (scheme, bits) {
        (Scheme::Ed25519Verify, Some(bits)) => {
            Value::Bytes(bytes(number, bits / 8).into_iter().rev().collect())
        }
        (Scheme::Sign(..) | Scheme::Verify(..), Some(bits)) => {
            Value::Bytes(bytes(number, bits / 8))
        }
        _ => Value::Number(number.clone()),
    }
}

/// A trace has a row for each instruction. In `step` mode its value is read from a memory.
fn watched(
    views: &mut Views<'_>,
    loaded: &Loaded,
    mode: Mode,
    period_ns: Option<f64>,
) -> Result<Outcome> {
    let mut rows = Vec::new();
    if views.wants_results() {
        loaded.jump(|it| {
            rows.push((it.cycle, it.instruction.statement.clone(), it.place(), it.value()))
        });
    }
    if mode != Mode::Step {
        for (cycle, statement, _, value) in rows {
            views.row(cycle, Label::Words(statement), &[value])?;
        }
        return Ok(loaded.checked(mode)?);
    }
    let (mut model, mut rows) = (loaded.model(), rows.into_iter().peekable());
    views.step(model.as_mut(), period_ns, |views, model| {
        while let Some((cycle, statement, place, _)) =
            rows.next_if(|it| it.0 <= model.cycles().total())
        {
            let value: Bits = loaded.design.program.stored(model, place);
            views.row(cycle, Label::Words(statement), &[value])?;
        }
        Ok(rows.peek().map_or(u64::MAX, |next| next.0))
    })?;
    Ok(loaded.check(loaded.finish(model.as_mut())?)?)
}
