//! The manual's commands run, and print what it shows.

use crate::shell::{Shell, manual};

/// The bodies of the code blocks marked as `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_runs() {
    for page in [
        "run.md",
        "vectors.md",
        "schedule.md",
        "ecc.md",
        "srp.md",
        "debugging.md",
        "systems.md",
        "certificates.md",
    ]
    .map(manual)
    {
        let shell = Shell::new();
        let commands: Vec<_> = blocks(&page, "sh").flat_map(str::lines).collect();
        assert!(!commands.is_empty());
        for command in commands {
            shell.text(command.strip_prefix("cryptosim ").unwrap());
        }
    }
}

#[test]
fn the_worked_examples_are_real_output() {
    for page in ["serial.md", "carry-save.md", "systolic.md"].map(manual) {
        let (command, shown) = blocks(&page, "console").next().unwrap().split_once('\n').unwrap();
        let output = Shell::new().text(command.strip_prefix("$ cryptosim ").unwrap());
        assert!(output.starts_with(shown.strip_suffix("...\n").unwrap()), "{output}");
    }
}

#[test]
fn the_readme_shows_real_output() {
    let (readme, output) = (manual("../README.md"), Shell::new().text("run --arch serial --s 64"));
    for part in blocks(&readme, "text").next().unwrap().split("...\n") {
        assert!(output.contains(part), "{part}");
    }
}

#[test]
fn the_sample_timing_table_works() {
    let shell = Shell::new();
    shell.write("mine.toml", blocks(&manual("timing.md"), "toml").next().unwrap());
    let report = shell.json("run --arch serial --s 128 --op encrypt --timing mine.toml");
    assert_eq!(
        (report["clock"]["limited_by"].as_str(), report["area"]["value"].as_f64()),
        (Some("adder"), Some(930.0))
    );
}

#[test]
fn the_sample_curve_works() {
    let shell = Shell::new();
    shell.write("mine.toml", blocks(&manual("ecc.md"), "toml").next().unwrap());
    assert_eq!(shell.json("run --arch ecc --curve mine.toml")["curve"], "toy");
}
