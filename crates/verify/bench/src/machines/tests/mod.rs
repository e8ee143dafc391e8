//! The machines against models of cores.

mod cores;
mod disturbed;
mod interpreter;

use std::sync::LazyLock;

use cryptosim_ops::{Field, Op, Values};
use cryptosim_vectors::{Evaluator, Generator, Parameters, Vector};

use self::cores::*;
use self::interpreter::{Logic, Model, Transcript, UNKNOWN};
use crate::core_file::CoreFile;
use crate::{
    Bench, Direction, Intake, Interface, Manner, Pace, Port, Report, Shape, Style, Timed, guess,
};

const PACE: Pace = Pace {
    timeout: 500,
    hold: false,
    pulses: false,
    rests: 0,
    overlaps: false,
    usual: 12,
    latency: 3,
    interval: 1,
    alone: false,
    power_up: crate::PowerUp::Zeros,
    is_guess: false,
};

fn parameters() -> Parameters {
    let sizes = "op = 'modadd'\nbits = 16\nr_bits = 16\nword_bits = 8";
    toml::from_str(&format!("{sizes}\nseed = 1\nstart = 0\ncount = 1\ninclude = []\nexclude = []"))
        .unwrap()
}

/// That of this `number`. The inputs hold [`IDLE`] between jobs.
fn vector(number: u32) -> Vector {
    static EVALUATOR: LazyLock<Evaluator> =
        LazyLock::new(|| Evaluator::new(Generator::NEWEST, &parameters()).unwrap());
    let (a, b, n) =
        (0x1234 + 0x0f07 * number % 0x9000, 0x0101 * (number % 200), 0xf00d + 2 * number);
    let operands = [(Field::A, a), (Field::B, b), (Field::Modulus, n)];
    EVALUATOR.evaluate(Values::from(operands.map(|(field, value)| (field, value.into())))).unwrap()
}

const IDLE: u32 = 77;

/// The manners of `count` polite jobs.
fn polite(count: usize) -> Vec<Manner> {
    vec![Manner::default(); count]
}

impl Core {
    fn with_edge(self, edge: Logic) -> Self {
        Self { model: Model { edge, ..self.model }, ..self }
    }

    fn with_wires(self, wires: Logic) -> Self {
        Self { model: Model { wires, ..self.model }, ..self }
    }

    fn bench(self) -> Bench {
        let mut interface = Interface::default();
        for (ports, direction) in self.ports.split('>').zip([Direction::Input, Direction::Output]) {
            let ports = ports.split_whitespace().map(|it| it.split_once(':').unwrap_or((it, "1")));
            interface.ports.extend(ports.map(|(name, bits)| {
                Port::new(name, direction, Shape::vector(bits.parse().unwrap(), false))
            }));
        }
        let mut file = CoreFile::parse(self.file).unwrap();
        assert!(guess::complete(&mut file, &interface, Op::Modadd).unwrap().inputs.is_empty());
        file.check_keys().unwrap();
        Bench::new(&file, &interface, &parameters(), None).unwrap()
    }

    /// A live run of a vector for each of `manners`, or a kept one with these `answers`.
    fn transcript(self, pace: &Pace, manners: &[Manner], answers: Option<&[u32]>) -> Transcript {
        let (bench, idle) = (self.bench(), vector(IDLE));
        let jobs = manners
            .iter()
            .zip(0..)
            .map(|(&manner, it)| bench.job_lines(&vector(it), manner, &idle));
        let operands = [bench.idle_line(&idle)].into_iter().chain(jobs).map(Result::unwrap);
        let expected = answers
            .iter()
            .copied()
            .flatten()
            .map(|&it| bench.expected_line(&vector(it).values).unwrap());
        let files = [operands.collect::<String>(), expected.collect()];
        let pulses =
            pace.pulses || matches!(bench.style, Style::Handshake { intake: Intake::Transfer, .. });
        let settings =
            bench.settings(&Pace { pulses, ..*pace }, answers.is_none().then_some(manners.len()));
        bench.program.run(
            self.model,
            settings.iter().map(|it| (it.name, it.value)),
            [&files[0], &files[1]],
        )
    }

    fn replies(self, pace: &Pace, manners: &[Manner]) -> Vec<Timed> {
        let (bench, lines) = (self.bench(), self.transcript(pace, manners, None).lines);
        let reports =
            Vec::from_iter(lines.iter().map(|line| Report::parse(line, &bench, pace).unwrap()));
        assert!(matches!(reports.last(), Some(Report::End)));
        let replies = reports
            .into_iter()
            .filter_map(|it| if let Report::Reply(it) = it { Some(it) } else { None });
        replies.collect()
    }

    /// A letter for each vector: `.` if it is right, or else `w` for wrong, `h` for hung, `b` for a broken rule and `x` for unknown.
    fn outcome(self, pace: &Pace, manners: &[Manner]) -> String {
        let letter = |(Timed { reply, .. }, number): (Timed, u32)| match reply
            .digits
            .get(&Field::Result)
        {
            _ if reply.unknown_pin.is_some() => 'x',
            _ if reply.breach.is_some() => 'b',
            None => 'h',
            Some(digits) if *digits == format!("{:04x}", vector(number).values[&Field::Result]) => {
                '.'
            }
            Some(_) => 'w',
        };
        self.replies(pace, manners).into_iter().zip(0..).map(letter).collect()
    }
}

const ALL: [Core; 8] = [PULSE, LEVEL, TRANSFER, PIPELINE, APB, AXI, STREAM, MEMORY];

#[test]
fn a_right_core_of_each_style_answers_back_to_back_and_alone() {
    for (core, alone) in ALL.into_iter().flat_map(|core| [(core, false), (core, true)]) {
        assert_eq!(core.outcome(&Pace { alone, ..PACE }, &polite(5)), ".....", "{}", core.ports);
    }
}

#[test]
fn cycles_run_from_the_edge_that_takes_a_job_to_the_one_that_ends_it() {
    for (core, cycles) in
        [(PULSE, 5), (LEVEL, 5), (TRANSFER, 5), (PIPELINE, 3), (MEMORY, 5), (STREAM, 1)]
    {
        let counts =
            Vec::from_iter(core.replies(&PACE, &polite(3)).iter().map(|it| it.reply.cycles));
        assert_eq!(counts, [cycles; 3], "{}", core.ports);
    }
}

#[test]
fn a_pipeline_has_a_job_in_every_stage_and_may_be_deeper_than_the_queue() {
    let waves = PIPELINE.transcript(&PACE, &polite(6), None).waves;
    assert_eq!(waves.iter().filter(|it| it["valid"] == 7).count(), 4);

    // Its result is the time at which it is read.
    let clock = PIPELINE.with_edge(|it| vec![("valid", 7), ("result", it["result"] + 1)]);
    let replies = clock.replies(&Pace { latency: 1500, timeout: 2000, ..PACE }, &polite(1030));
    let times = Vec::from_iter(
        replies.iter().map(|it| u32::from_str_radix(&it.reply.digits[&Field::Result], 16).unwrap()),
    );
    assert_eq!((times.len(), times[1023] - times[0]), (1030, 1023));
    assert!(times[1024] - times[0] > 1500);
}

#[test]
fn a_core_that_hangs_is_reset_and_given_the_next_vector() {
    let stuck = PULSE.with_edge(|it| {
        match it.is("start") && it["b"] == 0x0101 || it["left"] == 9 && !it.is("rst") {
            true => vec![("left", 9)],
            false => (PULSE.model.edge)(it),
        }
    });
    assert_eq!(stuck.outcome(&PACE, &polite(4)), ".h..");
    assert_eq!(
        PIPELINE.with_wires(|it| vec![("out_valid", it["result"] & 1)]).outcome(&PACE, &polite(2)),
        "hh"
    );
}

#[test]
fn a_done_that_never_falls_is_read_on_the_edge_that_starts_the_core() {
    let wrong = PULSE
        .with_wires(|it| vec![("done", 1), ("result", if it["left"] > 1 { 0 } else { it["sum"] })]);
    assert_eq!(wrong.outcome(&Pace { rests: 9, ..PACE }, &polite(2)), "ww");
    assert_eq!(
        PULSE
            .with_wires(|it| vec![("done", 1), ("result", it["sum"])])
            .outcome(&Pace { rests: 9, ..PACE }, &polite(2)),
        ".."
    );
}

#[test]
fn start_is_held_only_on_request() {
    let needs_hold = PULSE.with_edge(|it| {
        if it.is("start") { (PULSE.model.edge)(it) } else { vec![("left", 0), ("done", 0)] }
    });
    assert_eq!(needs_hold.outcome(&PACE, &polite(2)), "hh");
    assert_eq!(needs_hold.outcome(&Pace { hold: true, ..PACE }, &polite(2)), "..");
}

#[test]
fn an_unknown_handshake_is_named() {
    let core = PULSE.with_wires(|it| vec![("busy", if it["left"] == 3 { UNKNOWN } else { 0 })]);
    assert_eq!(core.replies(&PACE, &polite(1))[0].reply.unknown_pin.as_deref(), Some("busy"));
}

#[test]
fn reset_lasts_eight_clocks_while_the_inputs_hold_a_vector() {
    let waves = PULSE.transcript(&PACE, &polite(1), None).waves;
    assert!(waves[..7].iter().all(|it| it.is("rst")) && !waves[7].is("rst"));
    assert!(waves[..12].iter().all(|it| it["n"] == 0xf00d + 2 * u128::from(IDLE)));
}

#[test]
fn a_kept_bench_judges_for_itself() {
    for (answers, last_line) in [
        (&[0, 1, 2][..], "PASS: 3 vectors"),
        (&[0, 2, 1], "FAIL: 2 of 3 vectors"),
        (&[0, 1], "FAIL: 1 of 3 vectors"),
        (&[0, 1, 2, 3], "FAIL: vectors.txt ends early"),
    ] {
        for core in ALL {
            let Transcript { lines, has_failed, .. } =
                core.transcript(&PACE, &polite(3), Some(answers));
            assert_eq!(
                (&**lines.last().unwrap(), has_failed),
                (last_line, last_line.starts_with('F'))
            );
        }
    }
}
