//! The manual's commands run, and print what it shows.
//!
//! An `sh` block is run, and a `console` block is run and compared, all in one folder for each page.
//! Any other block but a diagram has a comment on the line before it:
//!
//! - `<!-- test: NAME -->` leaves it to the test of that name.
//! - `<!-- not run: REASON -->` says why no test can run it. Our flags in it must still be known.

use std::path::Path;

use cryptosim::explore::{self, Study};
use rayon::prelude::*;
use serde_json::Value;

use crate::harnesses::sources;
use crate::pages::{Example, assert_shows, examples, pages, shows};
use crate::shell::{Shell, number};

/// Runs an `sh` or a `console` block.
fn run(shell: &Shell, Example { place, language, text, .. }: &Example) {
    let arguments = |line: &str| match line.strip_prefix("cryptosim ") {
        Some(arguments) => arguments.to_owned(),
        None => panic!("{place}: only cryptosim can be run here, not {line}"),
    };
    if language == "console" {
        assert!(text.starts_with("$ "), "{place}: output comes before any command");
        for session in text[2..].split("\n$ ") {
            let (command, shown) = session.split_once('\n').unwrap_or((session, ""));
            assert_shows(shown, &shell.text(&arguments(command)));
        }
        return;
    }
    for command in text.lines().map(arguments) {
        match command.split_once(" > ") {
            Some((command, file)) => shell.write(file, shell.text(command)),
            None => drop(shell.text(&command)),
        }
    }
}

fn is_run_here(example: &Example) -> bool {
    example.mark.is_none() && ["sh", "console"].contains(&example.language.as_str())
}

/// The blocks of `page` that are left to the `test`.
fn left_to(test: &str, page: &str) -> Vec<String> {
    let mark = Some(format!("test: {test}"));
    examples(page).into_iter().filter(|it| it.mark == mark).map(|it| it.text).collect()
}

#[test]
fn every_command_runs_and_prints_what_its_page_shows() {
    let count = |page: &String| {
        let shell = Shell::new();
        examples(page).iter().filter(|it| is_run_here(it)).map(|it| run(&shell, it)).count()
    };
    assert!(pages().par_iter().map(count).sum::<usize>() > 30);
}

#[test]
fn every_other_example_names_its_test_or_says_why_it_has_none() {
    let tests = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"));
    let shell = Shell::new();
    for example in pages().iter().flat_map(|page| examples(page)).filter(|it| !is_run_here(it)) {
        let Example { place, mark, language, text } = &example;
        match mark.as_deref().and_then(|mark| mark.split_once(": ")) {
            Some(("test", name)) => {
                assert!(
                    tests.contains(&format!("fn {name}()")),
                    "{place}: no test is called {name}"
                );
            }
            Some(("not run", _)) => {
                // Help is printed only if all before it can be parsed.
                for command in text.lines().filter_map(|line| line.strip_prefix("cryptosim ")) {
                    let command = command.split(" #").next().unwrap().replace(['[', ']'], "");
                    shell.text(&format!("{command} --help"));
                }
            }
            _ => assert!(language == "text" && text.contains('─'), "{place}: nothing tests this"),
        }
    }
}

#[test]
fn only_three_dots_leave_output_out() {
    let output = "PASS\ntook 12 ms\n\nlast\n";
    for right in [output, "PASS\ntook ... ms\n...\n", "...\nlast", "P...\n...\n\nlast"] {
        assert!(shows(right, output), "{right}");
    }
    for wrong in
        ["PASS", "last", "PASS\n\nlast", "PASS...\nlast", "...\nlast\n...", "...\nPASS\n..."]
    {
        assert!(!shows(wrong, output), "{wrong}");
    }
}

#[test]
#[ignore = "needs OpenSSL and Icarus Verilog"]
fn the_commands_of_other_tools_run() {
    let program = Path::new(env!("CARGO_BIN_EXE_cryptosim"));
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for page in pages() {
        for script in left_to("the_commands_of_other_tools_run", &page) {
            let shell = Shell::new();
            let twins = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rtl/.");
            assert!(shell.tool("cp -R").args([twins, "."]).status().unwrap().success());
            examples(&page).iter().filter(|it| is_run_here(it)).for_each(|it| run(&shell, it));
            let output = shell.tool("sh -ec").arg(&script).env("PATH", &path).output().unwrap();
            assert!(output.status.success(), "{script}: {output:?}");
            count += 1;
        }
    }
    assert!(count >= 2);
}

#[test]
fn every_help_has_examples_and_completions_know_every_command() {
    let shell = Shell::new();
    let (help, script) = (shell.text("--help"), shell.text("completions bash"));
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    for command in
        commands.filter(|&it| it != "help").chain(["workload srp", "workload certificates"])
    {
        assert!(
            shell.text(&format!("{command} --help")).contains(&format!("cryptosim {command} ")),
            "{command}"
        );
        assert!(
            shell.text(&format!("{command} --help")).contains("Examples:")
                && command.split(' ').all(|word| script.contains(word))
        );
    }
}

#[test]
fn the_sample_files_work() {
    let shell = Shell::new();
    let write = |page, names: &[&str]| {
        let files = left_to("the_sample_files_work", page);
        assert_eq!(files.len(), names.len(), "{page}");
        names.iter().zip(files).for_each(|(name, text)| shell.write(name, text));
    };
    write("explore.md", &["study.toml"]);
    assert_eq!(shell.json("explore study.toml")["best"].as_array().unwrap().len(), 1);

    write("timing.md", &["mine.toml", "cells.csv", "vivado.rpt", "mine.csv"]);
    let [toml, csv] = ["toml", "csv"].map(|it| {
        shell.json(&format!("run --arch serial --s 128 --op encrypt --timing mine.{it}"))
    });
    assert_eq!(toml["clock"]["limited_by"], "adder");
    assert_eq!([&toml["area"]["value"], &csv["area"]["value"]], [930.0; 2]);
    let ring = "run --arch dsp --bits 2048 --dsps 4 --op verify --mode fast --timing cells.csv";
    assert_eq!(shell.json(ring)["resources"]["luts"], 620 + 540);
    let ring = "run --arch dsp --s 32 --dsps 4 --op verify --timing vivado.rpt --clock 200MHz";
    assert_eq!(shell.json(ring)["resources"]["brams"], 6);

    write("ecc.md", &["curve.toml"]);
    assert_eq!(shell.json("run --arch ecc --curve curve.toml")["curve"], "toy");

    write("schedule.md", &["formula"]);
    assert_eq!(shell.json("schedule --formula formula")["optimal"], true);

    write("certificates.md", &["costs.toml"]);
    let service = "workload certificates --requests 2";
    let [usual, own] = ["", "--costs costs.toml"].map(|it| shell.json(&format!("{service} {it}")));
    assert!(own["issued"] == 2 && own["time_ns"] != usual["time_ns"]);

    write("vectors.md", &["operands.csv"]);
    let vectors = shell.vectors("--op modmul --operands operands.csv");
    assert_eq!(number(&vectors[0]["result"]), (65u32 * 0x1f).into());

    write("debugging.md", &["map.toml"]);
    cryptosim_waves::diff::Map::parse(&shell.read("map.toml")).unwrap();
}

#[test]
fn the_sample_of_a_failed_check_is_real() {
    let shell = Shell::new();
    let answer = |vector: &Value| {
        let [n, raw, right] = ["modulus", "raw", "result"].map(|field| number(&vector[field]));
        format!("{:032x}\n", if &raw >> 96u32 == n >> 96u32 { raw } else { right })
    };
    let vectors = shell.vectors("--op montmul --bits 128 --word-bits 32");
    shell.write("results", vectors.iter().map(answer).collect::<String>());
    let shown = &left_to("the_sample_of_a_failed_check_is_real", "check.md")[0];
    assert_shows(shown, &shell.expect(1, "check vectors results").0);
}

#[test]
fn the_sample_of_a_failed_diff_is_real() {
    let (shell, job) = (Shell::new(), "--arch serial --s 8 --modulus 3233 --exponent 17 --base 65");
    shell.text(&format!("run {job} --wave core.vcd --signals p.sum"));
    shell.write("core.vcd", shell.read("core.vcd").replacen("b10110111 ", "b10110110 ", 1));
    let shown = &left_to("the_sample_of_a_failed_diff_is_real", "debugging.md")[0];
    assert_shows(shown, &shell.expect(1, &format!("diff {job} --against core.vcd")).0);
}

#[test]
fn the_sample_instruction_is_real() {
    let shell = Shell::new();
    shell.text("schedule --formula double --export double.memh");
    let shown = &left_to("the_sample_instruction_is_real", "ecc.md")[0];
    assert!(shell.read("double.memh").contains(shown), "{}", shell.read("double.memh"));
}

#[test]
#[rustfmt::skip]
#[allow(clippy::print_stdout)]
fn the_sample_program_runs() -> Result<(), explore::Error> {
    let study = Study::new().with("bits", "2048")?.with("max_area", "10000")?;
    for point in study.run()?.best() {
        println!("{}: {:.1} a second, S = {:?}", point.label, point.ops_per_second, point.number("s"));
    }
    let shown = &left_to("the_sample_program_runs", "explore.md")[0];
    let indented: String = shown.lines().map(|line| format!("    {line}\n")).collect();
    assert!(include_str!("manual.rs").contains(&indented));
    Ok(())
}
