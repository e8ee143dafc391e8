//! The manual's commands run, and print what it shows.

use rayon::prelude::*;

use crate::shell::{Shell, manual};

/// The bodies of the code blocks marked as `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_in_every_page_runs() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let pages: Vec<_> =
        names.filter(|name| name.ends_with(".md")).chain(["../README.md".to_owned()]).collect();
    let count = |name: &String| {
        let (shell, page) = (Shell::new(), manual(name));
        let commands = blocks(&page, "sh")
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("cryptosim "));
        let run = |command: &str| match command.split_once(" > ") {
            Some((command, file)) => shell.write(file, shell.text(command)),
            None => drop(shell.text(command)),
        };
        commands.map(run).count()
    };
    assert!(pages.par_iter().map(count).sum::<usize>() > 30);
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
fn the_sample_study_map_and_csv_table_are_read() {
    let shell = Shell::new();
    shell.write("study.toml", blocks(&manual("explore.md"), "toml").next().unwrap());
    shell.write("mine.csv", blocks(&manual("timing.md"), "csv").next().unwrap());
    assert_eq!(shell.json("explore study.toml")["best"].as_array().unwrap().len(), 1);
    assert_eq!(
        shell.json("run --arch serial --s 128 --op encrypt --timing mine.csv")["area"]["value"],
        930.0
    );
    cryptosim_waves::diff::Map::parse(blocks(&manual("debugging.md"), "toml").next().unwrap())
        .unwrap();
}

#[test]
fn the_worked_examples_are_real_output() {
    for page in
        ["serial.md", "carry-save.md", "systolic.md", "explore.md", "secure-boot.md", "leakage.md"]
            .map(manual)
    {
        let (command, shown) = blocks(&page, "console").next().unwrap().split_once('\n').unwrap();
        let output = Shell::new().text(command.strip_prefix("$ cryptosim ").unwrap());
        assert!(output.starts_with(shown.strip_suffix("...\n").unwrap()), "{output}");
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = manual("../README.md");
    // The first needs a simulator, and is among the RTL tests.
    let sessions = Vec::from_iter(blocks(&readme, "console").skip(1));
    assert_eq!(sessions.len(), 2);
    for (command, shown) in sessions.iter().map(|it| it.split_once('\n').unwrap()) {
        let output = Shell::new().text(command.strip_prefix("$ cryptosim ").unwrap());
        for part in shown.split("...") {
            assert!(output.contains(part.trim_start_matches('\n')), "{part}");
        }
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
