//! One job of a block on a bus.

use cryptosim_catalog::block::{self, Block, Bus, Outcome};
use cryptosim_catalog::{Choice, Mode};
use cryptosim_ops::scheme::Padding;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;
use serde::Serialize;

use super::request::{Request, Setup};
use crate::block::{BlockRequest, rings};
use crate::fields::{Hex, Named, Phases, as_word, hex, parameters};
use crate::hardware::Hardware;
use crate::job::{JobRequest, KeyOp, only_for};
use crate::{Observer, Result, input};

/// The block, and one run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Its core's architecture.
    pub arch: &'static str,
    /// That core's parameters.
    #[serde(flatten)]
    pub settings: Named<cryptosim_catalog::Value>,
    /// The length of its keys, or of its field.
    pub bits: usize,
    /// Its bus.
    #[serde(serialize_with = "as_word")]
    pub bus: Bus,
    /// The cores inside it.
    pub processors: usize,
    /// How they were run. The wrapper is always stepped.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// The chip that the timing table is for.
    pub device: Option<String>,
    /// The clock and area, with the wrapper's.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// A list, as scripts find it for every design.
    pub runs: [Run; 1],
    /// What it does, as the end of a sentence.
    #[serde(skip)]
    pub does: String,
}

/// One job.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// Whether it has passed the block's checks.
    pub valid: bool,
    /// What the host read, if so.
    #[serde(flatten)]
    pub outputs: Named<Hex>,
    /// The edges on which the block worked, without the bus's accesses.
    pub cycles: u64,
    /// The further ones of a key's first job.
    pub prepare_cycles: u64,
    /// The time of `cycles`, if the table gives a period.
    pub time_ns: Option<f64>,
    /// `cycles` by phase.
    #[serde(flatten)]
    pub phases: Phases,
}

pub(super) fn execute(
    request: &Request,
    bus: Bus,
    setup: Setup,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let Request { design, job, point, signature, .. } = request;
    block::part(design.required_choice(&mut ())?.arch())?;
    let of_bare_core = [
        ("blind", request.blinding.all().is_on()),
        ("export", request.export.is_some()),
        ("modulus", job.modulus.is_some()),
        ("exponent_bits", job.exponent_bits.is_some()),
    ];
    only_for("a bare core; leave it out, or ‹bus›", of_bare_core)?;
    require!(
        !setup.watch.is_active(),
        Inapplicable,
        "bus",
        "waveforms and traces are of a bare core; leave out ‹bus›"
    );
    let (block, inputs) = if design.is_pka() {
        let loaded = signature.plan(design, job, point, observer)?.loaded;
        let (block, names) = (Block::engine(&loaded.design, bus), loaded.design.scheme.inputs());
        (block, names.into_iter().map(|it| it.0).zip(loaded.inputs().to_vec()).collect())
    } else {
        plan_rsa(request, bus, observer)?
    };
    let (choice, table) = (block.choice, setup.table.as_ref());
    let hardware = Hardware::bare(&block.timing(table)?, table, choice.arch().name())?;
    hardware.warn(observer);

    let Outcome { answer, phases, prepare_cycles } =
        block.run(&block.fitted(inputs)?, setup.mode)?;
    let (cycles, names) =
        (phases.iter().map(|it| it.1).sum(), block.program.map.outputs.iter().map(|it| it.name));
    let run = Run {
        valid: answer.is_some(),
        outputs: names.zip(answer.iter().flatten().map(hex)).collect(),
        cycles,
        prepare_cycles,
        time_ns: hardware.time_ns(cycles),
        phases: Phases(phases),
    };
    Ok(Report {
        arch: choice.arch().name(),
        settings: parameters(choice, &[]),
        bits: block.bits,
        bus,
        processors: block.program.core.count(),
        mode: setup.mode,
        device: hardware.device.clone(),
        hardware,
        runs: [run],
        does: block.does(),
    })
}

type Inputs = Vec<(&'static str, BigUint)>;

fn plan_rsa(request: &Request, bus: Bus, observer: &mut dyn Observer) -> Result<(Block, Inputs)> {
    let Request { design, job, signature, .. } = request;
    let of_curves = [("curve", design.curve.is_some()), ("nonce", signature.nonce.is_some())];
    only_for("‹arch› pka", request.point.given().into_iter().chain(of_curves))?;
    let op = job.op.or(Some(KeyOp::Sign));
    let (digest, hash) = signature.rsa_digest(job.seed())?;
    let verifies = op == Some(KeyOp::Verify);
    if verifies {
        only_for("signing; give ‹signature›", [("base", job.base.is_some())])?;
    } else {
        only_for("‹op› verify; give the padded digest as ‹base›", signature.given())?;
    }
    let plan =
        JobRequest { op, base: None, ..job.clone() }.plan(design, |_, _| Ok(()), observer)?;
    let asked = BlockRequest {
        bus,
        op,
        hash: verifies.then_some(hash),
        rings: rings(job.crt, job.crt_processors),
    };
    let block = asked.around_rings(Choice::of(&plan.design), plan.design.bits())?;
    let RsaKey { modulus, public_exponent, private } =
        plan.key.expect("a job without a modulus has a key");

    let mut inputs = vec![("modulus", modulus.clone())];
    if verifies {
        let is_full = modulus.bits() as usize == block.bits;
        require!(
            is_full,
            OutOfRange,
            "bits",
            "a verifier takes keys of just its ‹bits›, and this has {}",
            modulus.bits()
        );
        let given =
            signature.signature.as_deref().map(|it| input::number("signature", it)).transpose()?;
        let padded = BigUint::from_bytes_be(&Padding::pkcs1_block(&digest, block.bits.div_ceil(8)));
        let own = given.or(private.map(|key| padded.modpow(&key.d, &modulus)));
        let own = own.ok_or_else(|| {
            refuse!(Missing, "signature", "with a public ‹key›, give the ‹signature› to verify")
        })?;
        inputs.extend([
            ("exponent", public_exponent),
            ("digest", BigUint::from_bytes_be(&digest)),
            ("signature", own),
        ]);
    } else {
        let key = private.expect("the plan has a private job");
        let given = job.base.as_deref().map(|it| input::number("base", it)).transpose()?;
        let base = given.unwrap_or_else(|| Random::new(job.seed(), "base", 0).below(&modulus));
        inputs.extend([("e", public_exponent), ("exponent", key.d), ("base", base)]);
        inputs.extend([
            ("p", key.p),
            ("q", key.q),
            ("dp", key.dp),
            ("dq", key.dq),
            ("qinv", key.qinv),
        ]);
    }
    Ok((block, inputs))
}
