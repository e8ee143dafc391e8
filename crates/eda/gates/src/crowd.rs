//! Many copies of a core, each in its own bench, on the same clocks.

use std::sync::OnceLock;

use cryptosim_bench::program::{BEGAN, FALLING, HALF_PERIOD, Operator, PEEKS, RUNNING};
use cryptosim_bench::{Bench, MOST_CYCLES, PowerUp, Report, Timed};
use cryptosim_reference::random::Random;
use cryptosim_text::Refusal;
use cryptosim_trial::{Job, Trial};

use crate::bench::{Integer, Line, Machines, State};
use crate::circuit::Fill;
use crate::netlist::{Edge, Net};
use crate::tape::Tape;
use crate::{Activity, Circuit, LANES, Lanes, Netlist, Progress, Script, Stuck};

/// A crowd tells of its progress once in so many clocks.
const BEAT: u64 = 16;

/// A netlist in its bench.
pub struct Harness<'a> {
    /// The core.
    pub netlist: &'a Netlist,
    /// The same core in a real simulator, which has found its pace and which judges its replies.
    pub trial: &'a Trial<'a>,
    /// What its crowds have done.
    pub progress: Progress,
    bench: &'a Bench,
    idle: Line,
    machines: Machines,
    /// The one that uses slots again, and the one that keeps every net.
    tapes: [OnceLock<Tape>; 2],
    /// Each clock, and half of its period. The first is the bench's, whether or not the core has it.
    clocks: Vec<(Net, u32)>,
    /// Those that any register or memory takes.
    edges: Vec<Edge>,
}

/// What one lane runs.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    /// Neighbours that have the same one are cheaper.
    pub script: &'a Script,
    /// A fault that it has from its power-up.
    pub stuck: Option<Stuck>,
}

/// What a crowd is measured with.
#[derive(Default)]
pub struct Instruments<'a> {
    /// The toggles that it counts.
    pub activity: Activity,
    /// The faults for which it tells the lanes that would [excite](Circuit::exciting) them.
    pub watched: &'a [Stuck],
    /// Gives each lane its own bits on an input that changes on every clock. A bench's are alike in all.
    pub noise: Option<Random>,
}

/// The same reply to the same job, in some lanes.
pub struct Answer<'a> {
    /// Those lanes.
    pub lanes: Lanes,
    /// Their script.
    pub script: &'a Script,
    /// The job's place in that.
    pub place: usize,
    /// The reply.
    pub timed: &'a Timed,
}

impl<'a> From<&'a Script> for Seat<'a> {
    fn from(script: &'a Script) -> Self {
        Self { script, stuck: None }
    }
}

impl<'a> Harness<'a> {
    /// For the `netlist` of the core of a `trial` that has been probed.
    pub fn new(netlist: &'a Netlist, trial: &'a Trial<'a>) -> Result<Self, Refusal> {
        // Each lane ends with its own last line.
        let (bench, fed) = (trial.bench(), MOST_CYCLES as usize);
        let settings = bench.settings(trial.pace(), Some(fed));
        let clocks = bench.program.clocks.iter().map(|(pin, half)| (netlist.pin(pin)[0], *half));
        let writes = netlist.memories.iter().flat_map(|it| &it.writes).map(|it| it.edge);
        let mut edges = Vec::new();
        for edge in netlist.flops.iter().map(|it| it.edge).chain(writes) {
            edges.extend((!edges.contains(&edge)).then_some(edge));
        }
        Ok(Self {
            netlist,
            bench,
            trial,
            progress: Progress::default(),
            idle: Line::idle(bench, trial.idle())?,
            machines: Machines::new(&bench.program, netlist, &settings),
            tapes: Default::default(),
            clocks: [(Net::UNKNOWN, HALF_PERIOD)].into_iter().chain(clocks).collect(),
            edges,
        })
    }

    /// The script of these `jobs`, of which there is one at least.
    pub fn script(&self, jobs: Vec<Job>, power_up: PowerUp) -> Result<Script, Refusal> {
        Script::new(self.bench, self.trial.idle(), jobs, power_up)
    }

    /// A lane for each of up to [`LANES`] `seats`, powered up and taken through its first reset.
    pub fn crowd<'b>(&'b self, seats: &[Seat<'b>]) -> Crowd<'b> {
        self.crowd_with(seats, Instruments::default())
    }

    /// The same, to be measured.
    pub fn crowd_with<'b>(&'b self, seats: &[Seat<'b>], instruments: Instruments<'_>) -> Crowd<'b> {
        let Instruments { activity, watched, noise } = instruments;
        assert!((1..=LANES).contains(&seats.len()));
        let (mut rows, mut fill) = (Vec::new(), Fill::default());
        for row in seats.chunk_by(|a, b| std::ptr::eq(a.script, b.script)) {
            let lanes = Lanes::from_iter(rows.len()..rows.len() + row.len());
            fill.add(row[0].script.power_up, lanes);
            rows.extend(row.iter().map(|it| (it.script, lanes)));
        }
        let keeps_all = activity == Activity::Nets;
        let tape =
            self.tapes[usize::from(keeps_all)].get_or_init(|| Tape::new(self.netlist, keeps_all));
        let stuck =
            Vec::from_iter(seats.iter().zip(0..).filter_map(|(it, lane)| Some((it.stuck?, lane))));
        let mut circuit = Circuit::new(self.netlist, tape, fill, &stuck, watched, activity);
        circuit.live = Lanes::from_iter(0..seats.len());
        let mut state = self.machines.state(circuit, &self.idle);
        rows.chunk_by(|a, b| a.1 == b.1).for_each(|row| state.feed(row[0].0, row[0].1));

        let phases = vec![(0, false); self.clocks.len()];
        let mut crowd = Crowd {
            harness: self,
            state,
            rows,
            answered: Integer::Same(0),
            phases,
            clocks: 0,
            reset_clocks: 0,
            noise,
        };
        crowd.turn(crowd.live());
        crowd.state.apply();
        while crowd.state.integers[self.machines.variable(RUNNING)].at(0) == 0 {
            crowd.clock();
        }
        crowd.reset_clocks = std::mem::take(&mut crowd.clocks);
        crowd
    }
}

/// Lanes on their way through their scripts.
pub struct Crowd<'a> {
    harness: &'a Harness<'a>,
    state: State<'a>,
    /// For each lane its script, and the neighbours that share it.
    rows: Vec<(&'a Script, Lanes)>,
    answered: Integer,
    /// For each clock, the picoseconds until its next edge, and its level.
    phases: Vec<(u32, bool)>,
    clocks: u64,
    /// The edges that its first reset took.
    pub reset_clocks: u64,
    noise: Option<Random>,
}

impl<'a> Crowd<'a> {
    /// The lanes that have jobs left, and have not been retired.
    pub fn live(&self) -> Lanes {
        self.state.circuit.live
    }

    /// Ends these `lanes`.
    pub fn retire(&mut self, lanes: Lanes) {
        self.state.circuit.live &= !lanes;
    }

    /// The bench's rising edges since its first reset ended.
    pub fn clocks(&self) -> u64 {
        self.clocks
    }

    /// The edge among those at which the core in `lane` took its first job, once it has. A pipeline's is 0.
    pub(crate) fn began(&self, lane: usize) -> u64 {
        self.state.integers[self.harness.machines.variable(BEGAN)].at(lane).max(0) as u64
    }

    /// The cores.
    pub fn circuit(&mut self) -> &mut Circuit<'a> {
        &mut self.state.circuit
    }

    /// Lets the outputs, and the inputs that follow them, come to rest.
    fn settle(&mut self) {
        self.state.circuit.settle();
        // One wire may lead to the next through the core, as a word that is read may be an address.
        for _ in 0..self.harness.bench.program.wires.len() {
            let live = self.live();
            self.harness.machines.wires.iter().for_each(|wires| wires(&mut self.state, live));
            self.state.apply();
            self.state.circuit.settle();
        }
    }

    fn turn(&mut self, lanes: Lanes) {
        self.settle();
        (self.harness.machines.turn)(&mut self.state, lanes);
    }

    /// Goes on to just after the bench's next rising edge. Some lane must be live.
    pub fn clock(&mut self) {
        let Harness { machines, clocks, edges, progress, .. } = self.harness;
        let (mut has_risen, mut taken) = (false, Vec::new());
        while !has_risen {
            let wait = self.phases.iter().map(|it| it.0).min().unwrap_or(0);
            for (&(clock, half), (left, is_high)) in clocks.iter().zip(&mut self.phases) {
                *left -= wait;
                if *left == 0 {
                    (*left, *is_high) = (half, !*is_high);
                    taken.extend(
                        Some(Edge { clock, is_rising: *is_high }).filter(|it| edges.contains(it)),
                    );
                }
            }
            let (is_due, live) = (self.phases[0].0 == HALF_PERIOD, self.live());
            let peekers =
                !self.state.integers[machines.variable(PEEKS)].equals(&Integer::Same(0)) & live;
            has_risen = is_due && self.phases[0].1;
            if has_risen || is_due && peekers.any() {
                self.state.integers[machines.variable(FALLING)] =
                    Integer::Same((!has_risen).into());
                self.turn(if has_risen { live } else { peekers });
            } else if !taken.is_empty() {
                self.settle();
            }
            if !taken.is_empty() {
                self.state.circuit.take(&taken);
                taken.clear();
            }
            self.state.apply();
        }
        if let Some(random) = &mut self.noise {
            for pin in &self.harness.bench.program.noisy {
                for &net in &*self.harness.netlist.pin(pin) {
                    self.state.circuit.set(
                        net,
                        Lanes(std::array::from_fn(|_| random.word())),
                        Lanes::ALL,
                    );
                }
            }
        }
        self.clocks += 1;
        if self.clocks.is_multiple_of(BEAT) {
            progress.add(BEAT);
        }
    }

    /// Shows `judge` the replies since the last call. A lane goes on if that gives true and it has jobs left.
    pub fn answers(&mut self, mut judge: impl FnMut(Answer<'_>) -> bool) {
        let Harness { bench, trial, .. } = self.harness;
        let (said, live) = (std::mem::take(&mut self.state.said), self.live());
        let (mut all, mut ended) = (Lanes::NONE, Lanes::NONE);
        for (line, mut rest) in said {
            let Some(Report::Reply(timed)) = &Report::parse(&line, bench, trial.pace()) else {
                continue;
            };
            all |= rest;
            while let Some((script, row)) = rest.first().map(|lane| self.rows[lane]) {
                for (place, lanes) in self.answered.values(rest & row) {
                    let place = place as usize;
                    if !judge(Answer { lanes, script, place, timed })
                        || place + 1 == script.jobs.len()
                    {
                        ended |= lanes;
                    }
                }
                rest &= !row;
            }
        }
        if all.any() {
            self.answered.assign(
                self.answered.apply(Operator::Plus, &Integer::Same(1), all),
                all,
                live,
            );
            self.retire(ended);
        }
    }

    /// Takes clocks until every lane has ended, or until it has had the `most`.
    pub fn run(&mut self, most: u64, mut judge: impl FnMut(Answer<'_>) -> bool) {
        while self.live().any() && self.clocks < most {
            self.clock();
            self.answers(&mut judge);
        }
    }
}
