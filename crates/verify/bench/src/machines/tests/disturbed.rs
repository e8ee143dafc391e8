//! Each knob and each monitor, against right cores and against cores with one fault.

use cryptosim_reference::random::Random;

use super::*;
use crate::Knob;

const PULSED: Pace = Pace { pulses: true, ..PACE };
const OVERLAPPED: Pace = Pace { overlaps: true, ..PULSED };

/// From their texts, with spaces between.
fn manners(texts: &str) -> Vec<Manner> {
    texts.split(' ').map(|it| it.parse().unwrap()).collect()
}

impl Core {
    /// It is right on polite jobs. Gives the rule that it breaks with these manners, and the pin.
    #[track_caller]
    fn breach(self, pace: &Pace, texts: &str) -> String {
        assert_eq!(self.outcome(pace, &polite(2)), "..");
        self.first_breach(pace, texts)
    }

    #[track_caller]
    fn first_breach(self, pace: &Pace, texts: &str) -> String {
        let breach =
            self.replies(pace, &manners(texts)).into_iter().find_map(|it| it.reply.breach).unwrap();
        format!("{} {}", breach.rule, breach.pin)
    }
}

/// What `core` does on an edge, and then `fault`.
macro_rules! faulty {
    ($core:ident, |$it:ident| $fault:expr) => {
        $core.with_edge(|$it| ($core.model.edge)($it).into_iter().chain($fault).collect())
    };
}

#[test]
fn a_right_core_bears_all_that_its_style_allows() {
    let paces = [PULSED, PACE, OVERLAPPED, PULSED, PACE, PACE, PACE, PULSED];
    for (core, pace) in ALL.into_iter().zip(paces) {
        let (mut random, knobs) = (Random::new(1, "manners", 0), core.bench().liberties(&pace));
        let mut value = |knob| match knob {
            Knob::Eager | Knob::Swap => random.index(2),
            Knob::Reset => random.index(40) * usize::from(random.index(5) == 0),
            _ => random.index(6) * random.index(2),
        };
        let manners = Vec::from_iter(
            (0..60).map(|_| Manner::default().with(knobs.iter().map(|&it| (it, value(it) as u32)))),
        );
        assert_eq!(core.outcome(&pace, &manners), ".".repeat(60), "{}", core.ports);
    }
}

#[test]
fn a_result_must_wait_unchanged_for_its_ready() {
    let drops = faulty!(TRANSFER, |it| it.is("out_valid").then_some(("out_valid", 0)));
    assert_eq!(drops.breach(&OVERLAPPED, "stall=1"), "dropped-valid out_valid");
    let drifts = faulty!(TRANSFER, |it| it.is("out_valid").then_some(("sum", it["sum"] ^ 1)));
    assert_eq!(drifts.breach(&OVERLAPPED, "stall=1"), "changed-data result");
    let forgets = faulty!(AXI, |it| it.is("bvalid").then_some(("bvalid", 0)));
    assert_eq!(forgets.breach(&PACE, "stall=1"), "dropped-valid bvalid");
}

#[test]
fn an_eager_job_is_offered_while_the_last_one_runs() {
    let greedy = TRANSFER.with_wires(|it| vec![("in_ready", 1), ("result", it["sum"])]);
    assert_eq!(greedy.outcome(&OVERLAPPED, &polite(2)), "..");
    assert_eq!(greedy.outcome(&OVERLAPPED, &manners("polite eager polite")), "wh.");
}

#[test]
fn swapped_inputs_are_another_vectors() {
    let unlatched =
        PULSE.with_wires(|it| vec![("busy", it.is("left").into()), ("result", sum(it, PORTS))]);
    assert_eq!(unlatched.outcome(&PULSED, &manners("polite swap polite")), ".w.");
    let moduli =
        [vector(0), vector(IDLE)].map(|it| u128::try_from(&it.values[&Field::Modulus]).unwrap());
    assert!(
        PULSE
            .transcript(&PULSED, &manners("swap"), None)
            .waves
            .iter()
            .all(|it| moduli.contains(&it["n"]))
    );
}

#[test]
fn a_back_to_back_start_comes_in_the_very_clock_of_done() {
    for (core, pace) in [(PULSE, PULSED), (LEVEL, PACE)] {
        let jobs = manners("polite eager eager");
        assert_eq!(core.outcome(&pace, &jobs), "...");
        let waves = core.transcript(&pace, &jobs, None).waves;
        assert_eq!(
            waves.windows(2).filter(|it| it[0]["left"] == 1 && it[1].is("start")).count(),
            2
        );
    }
}

#[test]
fn an_early_start_comes_only_while_the_core_works() {
    assert_eq!(PULSE.outcome(&PULSED, &manners("poke=1,swap poke=3,swap poke=9,linger=9")), "...");
    assert_eq!(LEVEL.outcome(&PACE, &manners("poke=3,swap")), "w");
}

#[test]
fn a_done_with_no_job_breaks_a_rule() {
    let echoes = faulty!(PULSE, |it| [
        ("echo", it["echo"] << 1 & 15 | u128::from(it["left"] == 1)),
        ("done", it["echo"] >> 2 & 1 | u128::from(it["left"] == 1))
    ]);
    for pace in [PACE, PULSED] {
        assert_eq!(echoes.first_breach(&pace, "linger=4"), "stray-result done");
    }
    let resumes = faulty!(PULSE, |it| it.is("rst").then_some(("left", it["left"])));
    assert_eq!(resumes.breach(&PULSED, "reset=6,wait=30"), "stray-result done");
    let stuck = PIPELINE.with_wires(|_| vec![("out_valid", 1)]);
    assert_eq!(stuck.first_breach(&PULSED, "polite"), "stray-result out_valid");
}

#[test]
fn a_stream_has_gaps_between_its_words() {
    let hasty = faulty!(STREAM, |it| (it["i"] == 1 && !it.is("rst")).then_some(("i", 2)));
    assert_eq!(hasty.outcome(&PACE, &manners("polite pause=1"))[..1], *".");
    assert_ne!(hasty.outcome(&PACE, &manners("pause=1")), ".");
    let waves = STREAM.transcript(&PACE, &manners("eager"), None).waves;
    assert!(waves.windows(6).any(|it| it.iter().all(|it| it.is("in_valid"))));
}

#[test]
fn last_must_mark_the_last_word() {
    let ports = "clk rst in_valid in_data:8 out_ready > in_ready out_valid out_data:8 out_last";
    let right = Core {
        ports,
        ..STREAM.with_wires(|it| {
            [(STREAM.model.wires)(it), vec![("out_last", (it["i"] == 7).into())]].concat()
        })
    };
    assert_eq!(right.outcome(&PACE, &polite(2)), "..");
    assert_eq!(Core { ports, ..STREAM }.first_breach(&PACE, "polite"), "wrong-last out_last");
}

#[test]
fn the_address_and_the_data_of_a_write_come_apart() {
    for (manner, first, second) in
        [("late-data=2", "awvalid", "wvalid"), ("late-address=2", "wvalid", "awvalid")]
    {
        let waves = AXI.transcript(&PACE, &manners(manner), None).waves;
        assert_eq!(waves.iter().filter(|it| it.is(first) && !it.is(second)).count(), 2 * 6);
    }
}

#[test]
fn errors_fail_a_job() {
    let ports = "clk rst psel penable pwrite paddr:4 pwdata:8 > prdata:8 pready pslverr";
    let refuses = Core { ports, ..faulty!(APB, |it| [("pslverr", it["pwrite"])]) };
    assert_eq!(refuses.first_breach(&PACE, "polite"), "error-response pslverr");
    let ports = "clk rst start a:16 b:16 n:16 > result:16 done busy err_code:2";
    let warns =
        Core { ports, ..faulty!(PULSE, |it| [("err_code", 2 * u128::from(it["left"] == 3))]) };
    assert_eq!(warns.first_breach(&PULSED, "polite"), "error-output err_code");
    assert_eq!(Core { file: "errors = 'none'", ..warns }.outcome(&PULSED, &polite(2)), "..");
}

#[test]
fn a_write_over_an_operand_breaks_a_rule_unless_that_is_scratch() {
    let scribbles = MEMORY.with_wires(|it| {
        [
            (MEMORY.model.wires)(it),
            Vec::from_iter(
                (it["i"] == 4).then_some([("write", 1), ("address", 1)]).into_iter().flatten(),
            ),
        ]
        .concat()
    });
    assert_eq!(scribbles.first_breach(&PULSED, "polite polite"), "operand-overwritten address");
    let file = format!("{}\nscratch = 'b'", MEMORY.file).leak();
    assert_eq!(Core { file, ..scribbles }.outcome(&PULSED, &polite(2)), "..");
}

#[test]
fn the_whole_bench_freezes_with_the_core() {
    let ports = "clk rst en in_valid a:16 b:16 n:16 > result:16 out_valid";
    let right = Core {
        ports,
        ..PIPELINE.with_edge(|it| if it.is("en") { (PIPELINE.model.edge)(it) } else { Vec::new() })
    };
    let jobs = manners("freeze=2 freeze=3,seed=5 freeze=1,swap,wait=2");
    assert_eq!(right.outcome(&PULSED, &jobs), "...");
    assert_ne!(Core { ports, ..PIPELINE }.outcome(&PULSED, &jobs), "...");
}

#[test]
fn a_core_that_answers_early_and_takes_no_more_hangs_the_next_job() {
    let deaf = faulty!(STREAM, |it| (it["i"] == 7 && !it.is("rst")).then_some(("i", 6)));
    let replies = deaf.replies(&PACE, &polite(4));
    assert!(replies.iter().map(|it| it.reply.is_hung()).eq([false, false, true, false]));
}

#[test]
fn an_axi_slave_with_no_room_must_not_take_a_second_access() {
    let greedy: [Logic; 2] = [
        |it| [(AXI.model.wires)(it), vec![("arready", 1)]].concat(),
        |it| {
            let writes = u128::from(it.is("awvalid") && it.is("wvalid"));
            vec![("awready", writes), ("wready", writes), ("arready", 1 - it["rvalid"])]
        },
    ];
    for core in greedy.map(|it| AXI.with_wires(it)) {
        assert_eq!(core.outcome(&PACE, &manners("polite stall=2")), "..");
        assert_ne!(core.outcome(&PACE, &manners("eager,stall=2")), ".");
    }
}
