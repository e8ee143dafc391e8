//! A core in its wrapper, and the host that drives it over a bus.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use cryptosim_block::map::Field;
use cryptosim_block::{Core, Map, PREPARE, Program, Routine, RsaJob, Steward};
use cryptosim_kernel::Phase;
use cryptosim_reference::signature::{Hash, Padding, bytes};
use cryptosim_text::{Refusal, refuse, require};
use cryptosim_timing::{Estimate, Size, Table};
use num_bigint::BigUint;

use crate::arch::plain;
use crate::error::capacity;
use crate::number::{length, to_bits, to_integer};
use crate::pka::{self, Purpose, Scheme};
use crate::{Arch, Choice, Error, Mode, timing};

/// The bits of an address on a ring's port.
const RING_ADDRESS_BITS: usize = 16;

const LONGEST_CURVE_NAME: usize = 24;

/// The values of a timing table's `arch` column for the blocks around these designs.
pub const PARTS: [(Arch, &str); 2] = [(Arch::Dsp, "dsp-block"), (Arch::Pka, "pka-block")];

/// The values of a block's option `job` in a timing table.
pub(crate) const JOBS: [&str; 5] = ["verify", "sign", "crt-in-turn", "crt", "ecdh"];

/// How a host reaches a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bus {
    /// AXI4-Lite.
    #[default]
    Axi4Lite,
    /// APB4.
    Apb,
}

impl Bus {
    /// In the order of help.
    pub const ALL: [Self; 2] = [Self::Axi4Lite, Self::Apb];

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Axi4Lite => "axi4-lite",
            Self::Apb => "apb",
        }
    }
}

impl FromStr for Bus {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match plain(text).replace('-', "").as_str() {
            "axi4lite" | "axilite" | "axi" => Ok(Self::Axi4Lite),
            "apb" | "apb4" => Ok(Self::Apb),
            _ => Err(format!("{text:?} is neither axi4-lite nor apb")),
        }
    }
}

impl fmt::Display for Bus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// What a block does with RSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rsa {
    /// It verifies by PKCS #1 v1.5 with this hash.
    Verify(Hash),
    /// It does the private operation.
    Sign,
    /// It does that in halves, on one ring or on two.
    SignByCrt(usize),
}

/// What a block does.
#[derive(Clone, Debug)]
pub enum Task {
    /// RSA, on rings.
    Rsa(Rsa),
    /// What this engine does.
    Engine(Box<pka::Design>),
}

/// One copy of a block.
#[derive(Clone, Debug)]
pub struct Block {
    /// Its core's parameters.
    pub choice: Choice,
    /// The length of its keys, or of its field.
    pub bits: usize,
    /// What it does.
    pub task: Task,
    /// Its bus.
    pub bus: Bus,
    /// What its steward does, and what its host sees.
    pub program: Arc<Program>,
}

/// A job that agrees with num-bigint.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// A number for each of the map's outputs, unless the block refused.
    pub answer: Option<Vec<BigUint>>,
    /// The edges on which the steward ran, by phase, less those of `prepare_cycles`.
    pub phases: Vec<(Phase, u64)>,
    /// Those that only a key's first job has.
    pub prepare_cycles: u64,
}

/// Refuses a design that no wrapper is made for.
pub fn part(arch: Arch) -> Result<&'static str, Refusal> {
    let own = PARTS.iter().find(|it| it.0 == arch).map(|it| it.1);
    own.ok_or_else(|| {
        refuse!(
            Inapplicable,
            "bus",
            "a block on a ‹bus› is built around ‹arch› dsp or pka, not {arch}"
        )
    })
}

impl Block {
    /// Around rings, for keys of `bits` bits.
    pub fn rsa(choice: Choice, bits: usize, task: Rsa, bus: Bus) -> Result<Self, Refusal> {
        part(choice.arch())?;
        capacity(bits).map_err(|cause| refuse!(OutOfRange, "bits", "{cause}"))?;
        let job = match task {
            Rsa::Verify(hash) => {
                let least = Padding::Pkcs1.least_bits(hash);
                require!(
                    bits >= least,
                    OutOfRange,
                    "bits",
                    "a signature with {hash} needs ‹bits› {least} or more"
                );
                let padding = Padding::pkcs1_block(&vec![0; hash.bytes()], bits.div_ceil(8));
                RsaJob::Verify {
                    padding: to_bits(&BigUint::from_bytes_be(&padding)),
                    digest_bits: 8 * hash.bytes(),
                }
            }
            Rsa::Sign => RsaJob::Sign,
            Rsa::SignByCrt(rings) => RsaJob::SignByCrt { rings },
        };
        let program = Program::rsa(&job, bits, choice.settings());
        require!(
            program.core.address_bits() <= RING_ADDRESS_BITS,
            OutOfRange,
            "window",
            "in a block, a ring's table may have 65,536 words; choose a smaller ‹window› or a larger ‹s›"
        );
        Ok(Self { choice, bits, task: Task::Rsa(task), bus, program: program.into() })
    }

    /// Around a signature engine.
    pub fn engine(design: &pka::Design, bus: Bus) -> Self {
        let pka::Design { choice, scheme, program } = design;
        let field_bits = length(scheme.p());
        let order_bits = scheme.curve().map_or(field_bits, |curve| length(curve.order()));
        let sized = |(name, bits): (&'static str, Option<usize>)| {
            (
                name,
                bits.unwrap_or(if ["x", "y", "result_x"].contains(&name) {
                    field_bits
                } else {
                    order_bits
                }),
            )
        };
        let inputs = Vec::from_iter(scheme.inputs().into_iter().map(sized));
        let outputs = scheme.outputs().iter().filter(|&&name| name != "valid");
        let (key, job) = inputs.split_at(if let Scheme::Verify(..) = scheme { 2 } else { 1 });
        let map = Map::new(key, job, &Vec::from_iter(outputs.map(|&name| sized((name, None)))));
        let (task, bits) = (Task::Engine(design.clone().into()), program.config.bits);
        Self { choice: *choice, bits, task, bus, program: Program::engine(program, map).into() }
    }

    /// What its key is for.
    pub fn purpose(&self) -> Purpose {
        match &self.task {
            Task::Rsa(Rsa::Verify(_)) => Purpose::Verify,
            Task::Rsa(Rsa::Sign | Rsa::SignByCrt(_)) => Purpose::Sign,
            Task::Engine(design) => design.scheme.purpose(),
        }
    }

    /// The letters and digits of its curve's name, unless its operation tells the curve. A user's may have any name.
    pub fn curve_name(&self) -> Option<String> {
        let Task::Engine(design) = &self.task else { return None };
        let letters = design.scheme.curve()?.name().chars().filter(char::is_ascii_alphanumeric);
        Some(letters.take(LONGEST_CURVE_NAME).collect())
    }

    /// What it does, as the end of a sentence.
    pub fn does(&self) -> String {
        let bits = self.bits;
        match &self.task {
            Task::Rsa(Rsa::Verify(hash)) => {
                format!("verifies RSA-{bits} signatures by PKCS #1 v1.5 with {hash}")
            }
            Task::Rsa(Rsa::Sign) => {
                format!("signs and decrypts with RSA keys of up to {bits} bits")
            }
            Task::Rsa(Rsa::SignByCrt(_)) => {
                format!("signs and decrypts by CRT with RSA keys of up to {bits} bits")
            }
            Task::Engine(design) => {
                let curve =
                    self.curve_name().map_or(String::new(), |it| format!(" on the curve {it}"));
                format!("does {}{curve}", design.scheme.name())
            }
        }
    }

    /// The K of each of its cores.
    pub fn core_bits(&self) -> usize {
        match &self.program.core {
            Core::Rings(ring, _) => ring.bits,
            Core::Engine(_) => self.bits,
        }
    }

    /// The edges of `routine` with these exponents, by its program and its cores' timetables.
    pub fn cycles(&self, routine: Routine, [private, public]: [&BigUint; 2]) -> u64 {
        self.program.cycles(routine, [&to_bits(private), &to_bits(public)])
    }

    /// The map's inputs from among these `values`.
    pub fn fitted(&self, values: Vec<(&str, BigUint)>) -> Result<Vec<BigUint>, Error> {
        let fitted = |field: &Field| {
            let (_, value) =
                values.iter().find(|it| it.0 == field.name).expect("a job has every input");
            if length(value) > field.bits {
                Err(Error::InputTooLong(field.name, field.bits))
            } else {
                Ok(value.clone())
            }
        };
        self.program.map.inputs.iter().map(fitted).collect()
    }

    /// Runs a key's first job on a value for each of the map's inputs, which fit. The answer is held to num-bigint.
    pub fn run(&self, inputs: &[BigUint], mode: Mode) -> Result<Outcome, Error> {
        let mut steward = Steward::new(&self.program, mode == Mode::Step);
        steward.write(&Vec::from_iter(inputs.iter().map(to_bits)));
        let (prepare, phases): (Vec<_>, _) =
            steward.run(Routine::FirstJob).iter().partition(|it| it.0 == PREPARE);
        let answer = steward.read().map(|outputs| outputs.iter().map(to_integer).collect());
        if answer != self.expected(inputs) {
            return Err(Error::WrongResult);
        }
        Ok(Outcome { answer, phases, prepare_cycles: prepare.iter().map(|it| it.1).sum() })
    }

    /// What `inputs` come to in num-bigint, if an RSA key among them is a true one.
    fn expected(&self, inputs: &[BigUint]) -> Option<Vec<BigUint>> {
        let input = |name| {
            let place = self.program.map.inputs.iter().position(|it| it.name == name);
            &inputs[place.expect("the map has the task's inputs")]
        };
        let signature = match &self.task {
            Task::Engine(design) => {
                let answer = design.scheme.expected(inputs);
                return (answer.is_valid() != Some(false))
                    .then(|| answer.numbers().map(|it| it.1.clone()).collect());
            }
            Task::Rsa(Rsa::Verify(hash)) => {
                let (key, digest) =
                    (["modulus", "exponent"].map(input), bytes(input("digest"), hash.bytes()));
                return Padding::Pkcs1
                    .verify(key, &digest, input("signature"))
                    .flaws
                    .is_empty()
                    .then(Vec::new);
            }
            Task::Rsa(Rsa::Sign) => input("base").modpow(input("exponent"), input("modulus")),
            Task::Rsa(Rsa::SignByCrt(_)) => {
                let [p, q, dp, dq, qinv, base] = ["p", "q", "dp", "dq", "qinv", "base"].map(input);
                let (mp, mq) = (base.modpow(dp, p), base.modpow(dq, q));
                (mp + p - &mq % p) * qinv % p * q + mq
            }
        };
        (input("base") < input("modulus")).then(|| vec![signature])
    }

    /// Its value of the option `job` in a timing table.
    fn job(&self) -> &'static str {
        JOBS[match (&self.task, self.purpose()) {
            (Task::Rsa(Rsa::SignByCrt(rings)), _) => 1 + rings,
            (_, Purpose::Verify) => 0,
            (_, Purpose::Sign) => 1,
            (_, Purpose::Agree) => 4,
        }]
    }

    /// What its rows of a timing table name beside its core's parameters.
    pub fn options(&self) -> [(&'static str, String); 2] {
        [("job", self.job().to_owned()), ("bus", self.bus.to_string())]
    }

    /// Clock and area from `table`, or else from the shipped one: as they were measured for this very block, or
    /// else as those of its cores and of a wrapper.
    pub fn timing(&self, table: Option<&Table>) -> Result<Estimate, Error> {
        let core = match &self.task {
            Task::Rsa(_) => self.choice.blocks(self.core_bits())?,
            Task::Engine(design) => design.program.blocks(),
        };
        let (rows, pieces) =
            (table.unwrap_or_else(|| timing::shipped(core.table)), self.program.pieces());
        let options = [timing::options(self.choice), self.options().into()].concat();
        let size = Size { bits: self.bits, pieces: &pieces, ..timing::size(&core, &options) };
        let part =
            part(self.choice.arch()).map_err(|_| Error::Unsupported(self.choice.arch().name()))?;
        Ok(rows.measured(part, size).unwrap_or_else(|| {
            let cores =
                timing::estimate(self.choice, &core, table).times(self.program.core.count());
            // One ring has nearly the wrapper of two.
            rows.wrapped(
                cores,
                part,
                Size {
                    units: 1,
                    options: &[("job", self.job().trim_end_matches("-in-turn").to_owned())],
                    ..size
                },
            )
        }))
    }
}
