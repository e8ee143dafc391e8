//! Whole operands in parallel: with `start` and `done`, with valid and ready, or through a pipeline.

use cryptosim_text::{refuse, require};

use super::Style;
use super::builder::{Builder, start_count, stop_count};
use super::program::{Condition, Statement};
use crate::error::Result;
use crate::interface::Level;

/// Clocks for which a `done` that was up before `start` is taken for the last vector's.
const STALE_CLOCKS: usize = 4;

/// Of a pipeline's latency and interval.
const MOST_CLOCKS: u32 = 10_000_000;

/// What ends a vector.
#[derive(Clone, Default)]
struct Reading {
    captures: Vec<Statement>,
    release: Vec<Statement>,
}

impl Reading {
    fn statements(self) -> Vec<Statement> {
        [self.captures, self.release].concat()
    }
}

impl Builder<'_> {
    pub(super) fn handshake(&mut self, mut drives: Vec<Statement>) -> Result<Style> {
        let keys = &self.file.handshake;
        let start = self.optional_control(&keys.start)?;
        let (start, done) = start.zip(self.status(&keys.done)?).ok_or_else(|| {
            let cure = "name it as `start` in a core file, which ‹write_core› starts";
            refuse!(Missing, "core", "cannot tell which input starts the core; {cure}")
        })?;
        let (in_ready, read_after) = (self.status(&keys.in_ready)?, keys.read_after.unwrap_or(0));
        let reading =
            Reading { captures: self.captures()?, release: vec![Statement::drive(&start, false)] };
        drives.extend([Statement::drive(&start, true), start_count()]);
        self.push_once("give the operands, and start", drives);

        let at_done = if read_after == 0 { reading.clone() } else { Reading::default() };
        let style = match in_ready {
            Some(ready) if keys.out_ready.is_some() && keys.hold != Some(true) => {
                self.push_transfer([start, ready], &done, at_done.statements());
                Style::Signalled
            }
            ready => {
                let hold = keys.hold.or(ready.as_ref().map(|_| false));
                self.push_start(&start, hold, ready.as_ref(), &done);
                self.push_done(&done, at_done);
                if hold.is_some() { Style::Signalled } else { Style::PulseOrHold }
            }
        };
        self.push_wait(read_after.into(), reading.statements());
        Ok(style)
    }

    /// With ready on both sides every valid clock is a result, even before the operands are taken.
    fn push_transfer(&mut self, [valid, ready]: [Level; 2], done: &Level, at_done: Vec<Statement>) {
        let taken = vec![Statement::drive(&valid, false), start_count()];
        let both = [valid, ready].map(Condition::Active).into();
        let count = Statement::when(
            "clocks > began",
            vec![stop_count()],
            vec![Statement::set("cycles", 0)],
        );
        let answered =
            Statement::on(Some(done), [vec![count], at_done, vec![self.onward()]].concat());
        let statements = [vec![Statement::If(both, taken, Vec::new())], answered].concat();
        self.push("wait for the two transfers", statements);
    }

    fn push_start(
        &mut self,
        start: &Level,
        hold: Option<bool>,
        ready: Option<&Level>,
        done: &Level,
    ) {
        let release = vec![Statement::drive(start, false)];
        let mut taken = match hold {
            None => vec![Statement::when("hold < 1", release, Vec::new())],
            Some(false) => release,
            Some(true) => Vec::new(),
        };
        let [stale, fresh] = [STALE_CLOCKS + 1, 0].map(|it| vec![Statement::set("stale", it)]);
        let was_done = Statement::If(vec![Condition::Active(done.clone())], stale, fresh);
        taken.extend([start_count(), was_done, self.onward()]);
        self.push("the core takes them", Statement::on(ready, taken));
    }

    fn push_done(&mut self, done: &Level, Reading { captures, release }: Reading) {
        // A core that never lowers `done` claims to answer on the edge that starts it, and is held to that.
        let at_once =
            Statement::when(format!("stale > {STALE_CLOCKS}"), captures.clone(), Vec::new());
        let counted = [vec![stop_count()], captures].concat();
        let count = Statement::when("stale > 0", vec![Statement::set("cycles", 0)], counted);
        let finish = [vec![count], release, vec![self.onward()]].concat();
        let is_up = Statement::when(
            "stale > 1",
            vec![at_once, Statement::set("stale", "stale - 1")],
            finish,
        );
        let is_down = vec![Statement::set("stale", 0)];
        let statement = Statement::If(vec![Condition::Active(done.clone())], vec![is_up], is_down);
        self.push("wait for the result, and not for the last one", vec![statement]);
    }

    /// `beginning` gets what sets the counters going.
    pub(super) fn pipeline(
        &mut self,
        mut drives: Vec<Statement>,
        beginning: &mut Vec<Statement>,
    ) -> Result<Style> {
        let keys = &self.file.handshake;
        require!(
            keys.interval != Some(0) && keys.latency.max(keys.interval) <= Some(MOST_CLOCKS),
            OutOfRange,
            "core",
            "`latency` must be from 0, and `interval` from 1, to {MOST_CLOCKS}"
        );
        let start = self.optional_control(&keys.start)?;
        // The core samples a vector an edge after it is driven, and the bench its outputs likewise.
        beginning.extend([Statement::set("next_in", 1), Statement::set("next_out", "latency + 2")]);
        let mut reading = self.captures()?;
        reading.extend([Statement::set("cycles", "latency"), Statement::Answer]);
        if let Some(done) = self.status(&keys.done)? {
            reading =
                vec![Statement::If(vec![Condition::Active(done)], reading, vec![Statement::Hang])];
        }
        reading.push(Statement::set("next_out", "interval"));
        drives.extend(start.iter().map(|start| Statement::drive(start, true)));
        let feeding = vec![
            Statement::Fetch,
            Statement::when("more > 0", drives, Vec::new()),
            Statement::set("next_in", "interval"),
        ];
        let mut statements: Vec<_> = start.iter().map(|it| Statement::drive(it, false)).collect();
        statements.extend([
            Statement::set("next_out", "next_out - 1"),
            Statement::when("next_out < 1", reading, Vec::new()),
            Statement::set("next_in", "next_in - 1"),
            Statement::when("next_in < 1", feeding, Vec::new()),
        ]);
        self.push("feed the pipeline, and read what leaves it", statements);
        let [latency, interval] = [keys.latency, keys.interval].map(|it| it.map(u64::from));
        // With no valid bit at its end, a core that is started is not taken to overlap its vectors.
        let has_start = start.is_some() && keys.done.is_none();
        Ok(Style::Pipeline { latency, interval, has_start })
    }
}
