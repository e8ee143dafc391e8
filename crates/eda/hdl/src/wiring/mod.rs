//! From a completed core file to the program of its bench.
//!
//! ```text
//! reset ─► fetch ─► load memories ─► handshake or recipe ─► unload memories ─► answer
//!   ▲        ▲                                                                   │
//!   │        └───────────────────────────────────────────────────────────────────┘
//!   └── after a hang
//! ```
//!
//! A pipeline has one state in place of these, in which vectors overlap.

pub(crate) mod axi;
mod builder;
mod bus;
mod description;
mod handshake;
mod memory;
pub(crate) mod program;
mod recipe;
mod watch;

use cryptosim_ops::{Field, Op, Role, changes_with_r, describe};
use cryptosim_text::{refuse, require};
use cryptosim_vectors::Parameters;

use self::builder::Builder;
use self::program::{Program, Statement, Term};
use crate::core_file::{CoreFile, Handshake, named};
use crate::error::Result;
use crate::interface::{Direction, Interface};

/// A bench counts in 32-bit integers.
pub const MOST_CYCLES: u64 = 2_000_000_000;

/// Enough for a synchroniser on the reset to fill and to empty.
const RESET_CLOCKS: usize = 8;
const RECOVERY_CLOCKS: usize = 4;

const MOST_STEPS: usize = 1000;

/// How a core is driven.
pub struct Wiring {
    pub(crate) op: Op,
    pub(crate) program: Program,
    pub(crate) style: Style,
    file: CoreFile,
}

/// What is left for a run to find out, or to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// The core says when it is done.
    Signalled,
    /// The same, but `start` may have to be held.
    PulseOrHold,
    Pipeline {
        latency: Option<u64>,
        interval: Option<u64>,
        has_start: bool,
    },
}

impl Wiring {
    /// For a `file` that [`Self::check_keys`] takes, and the vectors of `parameters`. The core gives `expect`, if that is not the result.
    pub fn new(
        file: &CoreFile,
        interface: &Interface,
        parameters: &Parameters,
        expect: Option<Field>,
    ) -> Result<Self> {
        let mut builder = Builder::new(file, interface, parameters, expect);
        let clock = named(&file.clock).map(|text| interface.level(text, Direction::Input));
        builder.program.clock = clock.transpose()?.map(|level| level.pin);
        let is_whole = builder.program.clock.as_ref().is_none_or(|pin| pin.is_whole);
        require!(is_whole, Unusable, "core", "the clock must be a port of its own");
        if let Some(text) = named(&file.handshake.out_ready) {
            let level = interface.level(text, Direction::Input)?;
            builder.preset(&level.pin, &level.is_high.into());
        }
        let mut drives = builder.drives(&file.inputs)?;
        drives.retain(|drive| match drive {
            Statement::Assign(Term::Pin(pin), Term::Number(value)) => {
                builder.preset(pin, value);
                false
            }
            _ => true,
        });

        let is_pipeline = file.recipe.is_empty()
            && (file.handshake.latency.is_some() || named(&file.handshake.done).is_none());
        let mut beginning = Vec::new();
        let style = if is_pipeline {
            require!(
                file.memory.is_empty(),
                Missing,
                "core",
                "a core with memories needs a `done`"
            );
            builder.pipeline(drives, &mut beginning)?
        } else {
            builder.one_at_a_time(drives)?
        };
        builder.reset(style, beginning)?;
        builder.watch()?;
        let wiring =
            Self { op: parameters.op, program: builder.program, style, file: file.clone() };
        wiring.check_values(parameters).map(|()| wiring)
    }

    /// The field that is compared: of a point, its x.
    pub fn output(&self) -> Field {
        self.program.given.keys().next().copied().unwrap_or(Field::Result)
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        self.program.taken.keys().chain(self.program.given.keys()).copied()
    }

    /// Whether the core takes or gives a Montgomery constant.
    pub fn needs_odd_modulus(&self) -> bool {
        self.fields().any(Field::needs_odd_modulus)
    }

    /// Whether one of those changes with R.
    pub(crate) fn has_constant_of_r(&self) -> bool {
        self.fields().any(changes_with_r)
    }

    /// Whether its answers to `op` do.
    pub fn depends_on_radix(&self, op: Op) -> bool {
        describe(op).is_scaled_by_r || self.has_constant_of_r()
    }

    /// Without one, the core has no control that could have been guessed wrongly.
    pub fn has_clock(&self) -> bool {
        self.program.clock.is_some()
    }

    /// A pipeline is read at a fixed time, so it has no time-out.
    pub fn can_hang(&self) -> bool {
        !matches!(self.style, Style::Pipeline { .. })
    }

    /// Refuses a core that would not get all of a vector, or not give all of its answer.
    fn check_values(&self, parameters: &Parameters) -> Result<()> {
        use Field::*;
        let (op, Program { taken, given, .. }) = (parameters.op, &self.program);
        let operation = describe(op);
        // A core that has no flag for infinity has (0, 0) for it.
        let is_mark = |field: &Field| {
            operation.fields().any(|it| it.mask.is_some_and(|it| it.flag == *field && it.when))
        };
        let is_known = |field: &Field| {
            is_mark(field) || parameters.pinned.contains_key(field) || taken.contains_key(field)
        };
        if let Some(missing) = operation.operands().find(|field| !is_known(field)) {
            let cure = match missing {
                Exponent => {
                    "give ‹exponent› if the core has one built in, or name its port in a core file"
                }
                X | Y | U => {
                    "give ‹point› if the core has one built in, or name its port in a core file"
                }
                _ => "check ‹op›, or name its port in a core file",
            };
            return Err(refuse!(
                Missing,
                "core",
                "no input takes {op}'s {missing}; {cure}, which ‹write_core› starts"
            )
            .into());
        }
        let due = Vec::from_iter(operation.answers().filter(|field| !is_mark(field)));
        let (is_whole, due) = match due[..] {
            // One number may stand in place of the result, as `raw` does.
            [Result] => {
                let is_number = |field: &Field| !matches!(field, Tags | Index);
                (given.len() == 1 && given.keys().all(is_number), "the result".to_owned())
            }
            _ => (
                due.iter().all(|field| given.contains_key(field))
                    && given.keys().all(|field| operation.answers().any(|it| it == *field)),
                Vec::from_iter(due.iter().map(Field::to_string)).join(" and "),
            ),
        };
        require!(
            is_whole,
            Missing,
            "core",
            "cannot tell which output gives {due}; say so in a core file, which ‹write_core› starts"
        );
        let modulus = parameters.modulus.as_ref().map_or(parameters.bits, |n| n.0.bits() as usize);
        let is_narrowed = self.file.domain.operand_bits.is_some();
        let inputs =
            taken.iter().filter(|it| !(is_narrowed && operation.spec(*it.0).can_be_narrowed()));
        let outputs = given.iter().filter(|it| operation.spec(*it.0).role == Role::Output);
        for (field, &bits) in
            inputs.chain(outputs).filter(|it| operation.spec(*it.0).spans_modulus())
        {
            require!(
                bits >= modulus,
                OutOfRange,
                "bits",
                "the core has {bits} bits for {field}, and the modulus has {modulus}; give a smaller ‹bits› or modulus, or a recipe if numbers go word by word"
            );
        }
        Ok(())
    }

    /// Refuses a file that lacks its recipe, or has keys that would have no effect.
    pub fn check_keys(file: &CoreFile) -> Result<()> {
        let Handshake { hold, read_after, gap, latency, interval, idle, in_ready, done, .. } =
            &file.handshake;
        let has_recipe = !file.recipe.is_empty();
        require!(
            file.recipe.len() <= MOST_STEPS,
            OutOfRange,
            "core",
            "a recipe may have {MOST_STEPS} steps"
        );
        require!(
            has_recipe || file.bus.kind.is_none(),
            Missing,
            "core",
            "this core has registers on a bus; give their addresses as a recipe in a core file, which ‹write_core› starts"
        );
        let is_pipeline = !has_recipe && (latency.is_some() || named(done).is_none());
        let is_signalled = !has_recipe && !is_pipeline;
        for (key, is_given, applies) in [
            ("hold", hold.is_some(), is_signalled),
            ("read_after", read_after.is_some(), is_signalled),
            ("idle", named(idle).is_some(), !is_pipeline),
            ("in_ready", named(in_ready).is_some(), !is_pipeline),
            ("gap", gap.is_some(), !is_pipeline),
            ("latency", latency.is_some(), is_pipeline),
            ("interval", interval.is_some(), is_pipeline),
        ] {
            let core = match (has_recipe, is_pipeline) {
                (true, _) => "with a recipe",
                (_, true) => "of fixed latency",
                _ => "that signals `done`",
            };
            require!(
                applies || !is_given,
                Inapplicable,
                "core",
                "`{key}` does not apply to a core {core}"
            );
        }
        Ok(())
    }
}

impl Builder<'_> {
    fn one_at_a_time(&mut self, drives: Vec<Statement>) -> Result<Style> {
        let onward = Statement::when("more > 0", vec![self.onward()], Vec::new());
        self.push("take the next vector", vec![Statement::Fetch, onward]);
        let unloading = self.load_memories()?;
        self.push_wait(self.file.handshake.gap.unwrap_or(0).into(), Vec::new());
        if let Some(idle) = self.status(&self.file.handshake.idle)? {
            self.push(
                "wait until the core is idle",
                Statement::on(Some(&idle), vec![self.onward()]),
            );
        }
        let style = match self.file.recipe.is_empty() {
            true => self.handshake(drives)?,
            false => self.recipe(drives).map(|()| Style::Signalled)?,
        };
        self.unload_memories(unloading);
        let [reset, fetch] = [0, 1].map(|step| vec![Statement::set("step", step)]);
        self.push("answer", vec![Statement::Answer, Statement::when("alone > 0", reset, fetch)]);
        Ok(style)
    }

    /// Writes the first state, which ends with `beginning`. Its first turn comes before the first
    /// clock, so that an asynchronous reset has its edge while nothing else moves.
    fn reset(&mut self, style: Style, beginning: Vec<Statement>) -> Result<()> {
        let mut statements = std::mem::take(&mut self.rest);
        let from =
            |clocks: &str, then| Statement::when(format!("clocks >= {clocks}"), then, Vec::new());
        let at = |clocks: &str, then| {
            from(clocks, vec![Statement::when(format!("clocks < {clocks} + 1"), then, Vec::new())])
        };
        let [blind, watching] = [0, 1].map(|it| Statement::set("watching", it));
        statements.push(Statement::when("clocks < 2", vec![Statement::Rest, blind], Vec::new()));
        // A pipeline's stages need no reset, so it is first given time to fill.
        let filling = if let Style::Pipeline { .. } = style { " + latency" } else { "" };
        let recovered = RESET_CLOCKS + RECOVERY_CLOCKS;
        let mut awake = recovered;
        if let Some(text) = named(&self.file.reset) {
            let reset = self.interface.level(text, Direction::Input)?;
            self.preset(&reset.pin, &(!reset.is_high).into());
            let [active, inactive] = [true, false].map(|it| vec![Statement::drive(&reset, it)]);
            statements.push(Statement::when(format!("clocks < {RESET_CLOCKS}"), active, inactive));
            statements.push(at(&recovered.to_string(), vec![watching.clone()]));
            awake = RESET_CLOCKS;
        }
        statements.push(at(&format!("{awake}{filling}"), vec![Statement::Awake]));
        let start =
            [("word", 0), ("clocks", 0), ("step", 1)].map(|(it, to)| Statement::set(it, to));
        let start = [&beginning[..], &[watching], &start].concat();
        statements.push(from(&format!("{recovered}{filling}"), start));
        self.program.states[0].statements = statements;
        Ok(())
    }
}
