//! Users' technology tables, in TOML and CSV.

use serde_json::Value;

use crate::shell::{Shell, assert_contains};

const RUN: &str = "run --arch serial --bits 1024 --modulus 3233 --exponent 3 --timing mine.csv";

fn figures(shell: &Shell, flags: &str) -> [Value; 2] {
    let report = shell.json(&format!("run --mode fast {flags}"));
    [report["clock"]["period_ns"].clone(), report["area"]["value"].clone()]
}

#[test]
fn every_template_gives_its_papers_figures_in_both_formats() {
    let shell = Shell::new();
    for (arch, job) in [
        ("serial", ""),
        ("carry-save", ""),
        ("systolic", "--radix 16 --window 2 --arrays 2"),
        ("accelerator", ""),
        ("engine", "--requests 1"),
        ("ecc", "--memory central"),
    ] {
        for format in ["toml", "csv"] {
            shell.write("mine", shell.text(&format!("template --arch {arch} --format {format}")));
            let flags = format!("--arch {arch} {job}");
            assert_eq!(
                figures(&shell, &format!("{flags} --timing mine")),
                figures(&shell, &flags),
                "{arch} {format}"
            );
        }
    }
}

#[test]
fn a_row_has_only_its_designs_options() {
    let table = "arch,name,options,t_ck_ns\nserial,a,depth=3,2";
    let shell = Shell::new();
    shell.write("mine.csv", table);
    shell.refuses(RUN, "has depth, which its design lacks; that is an option of dsp");
}

#[test]
fn control_characters_are_spelled_out_in_reports_and_messages() {
    let (shell, run) = (Shell::new(), RUN.replace(".csv", ".toml"));
    shell.write("mine.toml", "[[block]]\nname = \"a\\u001b[31m\\u009b\"\nt_ck_ns = 3.1");
    assert_contains(&shell.text(&run), r"a\u001b[31m\u009b");
    assert_contains(&shell.text(&format!("{run} --json")), r"a\u001b[31m\u009b");
    assert_eq!(shell.json(&run)["clock"]["limited_by"], "a\x1b[31m\u{9b}");
    shell.refuses("run --arch serial --timing \x1b[2J", r"\u001b[2J");
    let (_, refusal) = shell.expect(2, "run --arch \x1b[2J\u{9b}");
    assert!(refusal.contains("invalid value") && !refusal.contains(['\x1b', '\u{9b}']));
}

#[test]
fn a_report_has_the_names_the_counts_and_the_shortages_of_a_table() {
    let shell = Shell::new();
    shell.write("mine.csv", b"name,t_ck_ns,luts,ffs\nGer\xe4t,3.1,1600,300\nAvailable,,1500,41600");
    let (report, notes) = shell.expect(0, RUN);
    assert_contains(&report, "Gerät");
    assert_contains(&notes, "1,600 LUTs, where the chip has 1,500");
    assert_eq!(shell.json(RUN)["resources"]["ffs"], 300);
}
