//! An output replaces an earlier one of its kind, and any other file only by force.

use crate::secrets::{chmod, mode};
use crate::shell::{Shell, TOY, assert_contains};

const SOURCE: &str = "module mulmod;\nendmodule\n";

fn with_inputs() -> Shell {
    let shell = Shell::new();
    shell.vectors("--op modadd --bits 8 --count 1");
    shell.write("wrong.txt", "ffff");
    shell.write("toy.toml", "p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1\n");
    shell.text(&format!("{} --wave other.vcd", TOY.replace("65", "66")));
    shell
}

#[test]
fn each_output_replaces_its_own_kind_and_keeps_the_mode() {
    let (shell, diff) = (with_inputs(), TOY.replacen("run", "diff", 1) + " --against other.vcd");
    for (code, command, name) in [
        (1, "check vectors wrong.txt --junit", "out.v"),
        (0, "schedule --formula double --export", "out.v"),
        (0, "schedule --formula double --gantt", "out.svg"),
        (0, "schedule --formula double --gantt", "out.png"),
        (0, "run --arch ecc --curve toy.toml --export", "out.v"),
        (0, &format!("{TOY} --wave"), "out.vcd"),
        (0, &format!("{TOY} --wave"), "out.fst"),
        (0, &format!("{TOY} --power"), "out.csv"),
        (0, &format!("{TOY} --power"), "out.npy"),
        (0, &format!("{TOY} --noise 1 --power"), "out.npy"),
        (0, &format!("{TOY} --power"), "out.svg"),
        (0, &format!("{TOY} --power"), "out.png"),
        (1, &format!("{diff} --wave"), "out.vcd"),
    ] {
        let (line, path) = (format!("{command} {name}"), shell.path(name));
        shell.write(name, SOURCE);
        chmod(&path, 0o640);
        shell.refuses(&line, "add --force to replace it");
        assert_eq!(shell.read(name), SOURCE, "{line}");

        shell.expect(code, &format!("{line} --force"));
        let output = std::fs::read(&path).unwrap();
        assert_ne!(output, SOURCE.as_bytes(), "{line}");
        shell.expect(code, &line);
        shell.write(name, "");
        shell.expect(code, &line);
        assert_eq!((std::fs::read(&path).unwrap(), mode(&path)), (output, 0o640), "{line}");
    }

    let line = format!("{diff} --write-map map.toml");
    shell.text(&line);
    shell.refuses(&line, "may hold your edits");
    shell.text(&format!("{line} --force"));
    shell.write("index.html", "<!DOCTYPE html>\n<title>Mine</title>");
    shell.refuses("report --bits 64 --arch serial --out index.html", "add --force");
}

#[test]
#[ignore = "runs the ledger twice"]
fn a_page_replaces_an_earlier_one() {
    let shell = Shell::new();
    shell.text("report --arch serial --bits 64");
    let first = shell.read("report.html");
    shell.text("report --arch serial --bits 128");
    assert_ne!(shell.read("report.html"), first);
}

#[test]
fn force_keeps_the_modes_of_a_set() {
    let shell = Shell::new();
    shell.vectors("--op modadd --bits 8 --count 1");
    let modes = [("manifest.json", 0o640), ("vectors.jsonl", 0o600)];
    modes.iter().for_each(|(name, it)| chmod(&shell.path("vectors").join(name), *it));
    chmod(&shell.path("vectors"), 0o750);
    shell.vectors("--op modadd --bits 8 --count 2 --format csv");
    for (name, due) in modes.into_iter().chain([("vectors.csv", 0o640), ("", 0o750)]) {
        assert_eq!(mode(&shell.path("vectors").join(name)), due, "{name}");
    }
}

#[test]
fn a_report_that_is_also_the_input_is_not_withdrawn() {
    let shell = with_inputs();
    shell.expect(1, "check vectors wrong.txt --junit j.xml");
    let report = shell.read("j.xml");
    shell.refuses("check vectors j.xml --junit j.xml", "it is an input");
    assert_eq!(shell.read("j.xml"), report);
}

#[test]
fn a_dash_is_standard_output_and_never_a_name() {
    let shell = with_inputs();
    for (code, command, said) in [
        (1, "check vectors wrong.txt --junit", "FAIL"),
        (0, "schedule --formula double --export", "proved least"),
        (0, "run --arch ecc --curve toy.toml --export", "simulated cycles"),
    ] {
        shell.expect(code, &format!("{command} file --force"));
        let (stdout, stderr) = shell.expect(code, &format!("{command} -"));
        assert_eq!(stdout, shell.read("file"));
        assert_contains(&stderr, said);
    }
    for command in [
        "vectors --op modadd --bits 8 --out",
        "rtl --arch serial --bits 64 --out",
        "explore --arch serial --bits 64 --plots",
        "leakage --arch serial --export",
        "workload srp --out",
        "workload certificates --out",
    ] {
        shell.refuses(&format!("{command} -"), "a folder cannot go to standard output");
    }
    assert!(!shell.path("-").exists());
}
