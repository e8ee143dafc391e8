use crate::shell::{Shell, assert_contains};

const MINE: &str = "input x, y\na = x * x  # squares\nb = y * y\nc = a * b\nc = c / 2\n";
const RUN: &str = "schedule --formula mine --multiply-cycles 10 --add-cycles 3";

#[test]
fn five_multipliers_beat_the_papers_ladder_step_and_always_alike() {
    let [report, again] =
        [0; 2].map(|_| Shell::new().json("schedule --formula ladder --multipliers 5"));
    assert_eq!(report["cycles"], 2515);
    assert_eq!(report["optimal"], report["lower_bound"] == 2515);
    assert_eq!(report, again);
}

#[test]
fn the_report_gives_proof_usage_and_copies() {
    assert_contains(&Shell::new().text("schedule --formula DOUBLE"), "cycles 3,154, proved least");
    let shell = Shell::new();
    shell.write("mine", MINE);
    let report = shell.text(RUN);
    for part in [
        "cycles 26, proved least",
        "copies 1",
        "multipliers 57.7%, adder 23.1%",
        "10 13 adder copy",
        "23 26 adder c = c / 2",
    ] {
        assert_contains(&report, part);
    }
    assert_eq!(shell.json(&format!("{RUN} --copy-cycles 0"))["cycles"], 23);
}

#[test]
fn the_chart_has_a_bar_for_each_slot_and_keeps_names_as_text() {
    let shell = Shell::new();
    shell.write("a&b", MINE);
    shell.text("schedule --formula a&b --gantt chart.svg");
    let svg = shell.read("chart.svg");
    assert_contains(&svg, "a&amp;b: 1,278 cycles");
    // Each colour is in the legend too.
    assert_eq!(
        ["#56B4E9", "#E69F00", "#009E73"].map(|colour| svg.matches(colour).count() - 1),
        [3, 1, 1]
    );

    shell.text("schedule --formula double --gantt chart.PNG");
    assert!(std::fs::read(shell.path("chart.PNG")).unwrap().starts_with(b"\x89PNG"));
    shell.refuses("schedule --formula double --gantt chart.jpg", "end the name in .svg or .png");
}

#[test]
fn a_formula_reads_the_same_however_it_was_typed() {
    let shell = Shell::new();
    let read = |text: &str| {
        shell.write("mine", text);
        shell.json(RUN)
    };
    let one_line = "Inputs: x y; a=x·x; b=y*y; c=a×b; c=c/2; // done";
    for text in
        [&format!("\u{feff}{}", MINE.replace('\n', "\r\n")), &MINE.replace('\n', "\r"), one_line]
    {
        assert_eq!(read(text), read(MINE));
    }
}

#[test]
fn a_bad_formula_is_refused_with_its_file_and_line() {
    let shell = Shell::new();
    shell.write("mine", "input x\n\nt = x * y");
    shell.refuses(RUN, "mine as a formula: line 3: y is not defined");
    shell.refuses("schedule --formula triple", "not double, add or ladder");
    shell.refuses("schedule --formula add --multipliers 0", "from 1 to 16");
    shell.refuses("schedule --formula add --add-cycles 0", "--add-cycles from 1");
}
