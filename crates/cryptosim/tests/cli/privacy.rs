//! A user's secret is printed only with `--show-private`, and its files are for their owner alone.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use cryptosim::BigUint;
use serde_json::Value;

use crate::secrets::{Secrets, chmod, mode, write_private};
use crate::shell::{Shell, assert_contains, hex, number};

const DECRYPT: &str = "--arch serial --s 256 --key rsa.pem --op decrypt";
const GIVEN: &str = "--arch serial --s 256 --modulus @n.txt --exponent @d.txt";
const CURVE: &str = "--arch ecc --key ec.pem";
const CRT_SET: &str = "vectors --op rsa-crt --key rsa.pem --count 12 --out set";

/// They need a simulator, so they get their keys among the RTL tests.
const SIMULATING: [&str; 2] = ["test", "mutate"];

/// The commands whose help offers `flag`, those under another command included.
fn commands_with(shell: &Shell, flag: &str, command: &str) -> BTreeSet<String> {
    let help = shell.text(&format!("{command} --help"));
    let listed = help.split("Commands:\n").nth(1).and_then(|it| it.split("\n\n").next());
    let lines = listed.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("   "));
    let names = lines.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help");
    let below =
        names.flat_map(|name| commands_with(shell, flag, format!("{command} {name}").trim()));
    let offers = help.lines().any(|line| line.trim_start().starts_with(flag));
    below.chain(offers.then(|| command.to_owned())).collect()
}

#[test]
fn no_command_that_takes_a_key_gives_it_away() {
    let shell = Shell::new();
    let secrets = Secrets::plant(&shell);
    let early = "--cycles ..40";
    let formats = "--format lines,csv,c,readmemh,verilog,vhdl";
    let lines = [
        (0, "run --arch serial --s 256 --key rsa.pem --trace --wave e.vcd --cycles ..40".to_owned()),
        (0, "run --arch accelerator --s 256 --key rsa.pem --wave e.vcd --cycles ..40".to_owned()),
        (0, "run --arch engine --cores 1 --requests 1 --key rsa.pem --op encrypt --wave e.vcd --cycles ..40".to_owned()),
        (0, "run --arch carry-save --key rsa.pem --crt --mode fast".to_owned()),
        (0, "run --arch systolic --key rsa.pem --op sign --blind exponent --mode fast".to_owned()),
        (0, "run --arch dsp --key rsa.pem --mode fast".to_owned()),
        (0, "run --arch engine --key rsa.pem --requests 2".to_owned()),
        (0, format!("run {DECRYPT} --wave d.vcd {early}")),
        (0, format!("run {DECRYPT} --crt --wave half.vcd {early}")),
        (0, format!("run {GIVEN} --wave given.vcd {early}")),
        (0, format!("run --arch engine --cores 1 --requests 1 --key rsa.pem --op sign --wave engine.vcd {early}")),
        (2, format!("run {DECRYPT} --trace cycle --signals * {early}")),
        (2, format!("run {GIVEN} --trace cycle --signals * {early}")),
        (2, format!("run --arch engine --key rsa.pem --op sign --trace cycle --signals * {early}")),
        (2, format!("run {DECRYPT} --exponent-bits 100")),
        (0, format!("run {CURVE} --mode fast --export program.memh")),
        (0, format!("run {CURVE} --op sign --wave k.vcd {early}")),
        (0, format!("run --arch ecc --curve P-256 --scalar @k.txt --wave scalar.vcd {early}")),
        (2, format!("run {CURVE} --op sign --trace cycle --signals * {early}")),
        // Each waveform is of another job, so that a register of the secret differs.
        (1, format!("diff {DECRYPT} --against e0.vcd --signals control.e --wave both.vcd {early}")),
        (1, format!("diff {GIVEN} --against e0.vcd --signals control.e {early}")),
        (1, format!("diff {CURVE} --against k0.vcd --signals *scalar* --wave curve.vcd {early}")),
        (0, format!("diff {DECRYPT} --against d.vcd --write-map map.toml --force")),
        (1, format!("diff --arch serial --s 256 --key rsa.pem --against d.vcd --signals control.e --wave mixed.vcd {early}")),
        (0, "constants --key rsa.pem".to_owned()),
        (0, "constants --key ec.pem --curve ec.pem".to_owned()),
        (0, format!("{CRT_SET} --force {formats}")),
        (0, "vectors --from set --out again --force".to_owned()),
        (0, format!("vectors --op modexp --key rsa.pem --count 4 --out public --force {formats}")),
        (0, "vectors --op modexp --key rsa.pem --exponent @d.txt --count 2 --steps products --out pinned --force".to_owned()),
        (0, "vectors --op scalar-mult --key ec.pem --count 4 --out points --force".to_owned()),
        (0, format!("vectors --op scalar-mult --key ec.pem --point generator --case scalar={} --out own --force", shell.read("k.txt"))),
        (0, "vectors --op x25519 --operands cases.csv --out cases --force".to_owned()),
        (2, format!("vectors --op x25519 --case scaler={},u=9 --out mistyped", shell.read("k.txt"))),
        (2, "vectors --op x25519 --operands cases.jsonl --out mistyped".to_owned()),
        (0, "workload certificates --key rsa.pem --requests 2 --faulty 2:share".to_owned()),
        (0, "workload certificates --key rsa.pem --requests 2 --no-threshold --out issued".to_owned()),
    ];
    shell.text(&format!("run --arch serial --s 256 --modulus @n.txt --exponent 3 --exponent-bits 512 --wave e0.vcd {early}"));
    shell.text(&format!("run --arch ecc --curve P-256 --scalar 3 --wave k0.vcd {early}"));
    write_private(&shell, "cases.csv", format!("scalar,u\n{},9\n", shell.read("k.txt")));
    write_private(
        &shell,
        "cases.jsonl",
        format!("{{\"scalar\": 1, \"u\": 9}}\n{:?}", shell.read("k.txt")),
    );
    for (code, line) in &lines {
        secrets.kept_by(&shell, *code, line);
        drop(std::fs::remove_dir_all(shell.path("issued")));
        secrets.kept_by(&shell, *code, &format!("{line} --json"));
    }

    let mut takers = commands_with(&shell, "--key ", "");
    assert!(SIMULATING.into_iter().all(|it| takers.remove(it)));
    takers.retain(|command| !lines.iter().any(|(_, line)| line.starts_with(command)));
    assert!(takers.is_empty(), "give a key to {takers:?} too");

    // The search does find what is there.
    for name in [
        "d.vcd",
        "half.vcd",
        "given.vcd",
        "k.vcd",
        "both.vcd",
        "set/vectors.h",
        "own/manifest.json",
    ] {
        assert!(secrets.found_in(shell.read(name).as_bytes()).is_some(), "{name}");
    }
    for (code, line) in [
        (0, format!("run {DECRYPT} --trace cycle --signals * {early}")),
        (
            0,
            format!(
                "run --arch engine --cores 1 --requests 1 --key rsa.pem --trace cycle --signals * {early}"
            ),
        ),
        (0, format!("run {CURVE} --trace cycle --signals * {early}")),
        (1, format!("diff {DECRYPT} --against e0.vcd --signals control.e {early} --json")),
        (0, format!("{CRT_SET} --force --json")),
    ] {
        let printed = shell.expect(code, &format!("{line} --show-private")).0;
        assert!(secrets.found_in(printed.as_bytes()).is_some(), "{line}");
    }
}

#[test]
fn a_wrong_product_of_a_secret_job_is_named_and_not_shown() {
    let shell = Shell::new();
    shell.text("run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --wave own.vcd");
    let line = "diff --arch carry-save --modulus 3233 --base 65 --exponent 0x100000015 --against own.vcd --valid product_valid --result p.u";
    let wrong = |flags| {
        let report = shell.expect(1, &format!("{line} {flags} --json")).0;
        serde_json::from_str::<Value>(&report).unwrap()["first_mismatch"].take()
    };
    let (hidden, shown) = (wrong(""), wrong("--show-private"));
    assert!(hidden["model"].is_null() && hidden["rtl"].is_null() && shown["rtl"].is_string());
    assert_eq!(hidden["product"], shown["product"]);
    assert_contains(&shell.expect(1, line).0, "--show-private shows them");
}

#[test]
fn check_names_a_failure_of_a_secret_set_without_its_numbers() {
    let shell = Shell::new();
    let mut secrets = Secrets::plant(&shell);
    shell.text(CRT_SET);
    let vectors = shell.json_lines("set/vectors.jsonl");
    // Right modulo p alone: its difference from the right result is a multiple of p.
    let faulty = |it: &Value| (number(&it["result"]) + number(&it["p"])) % number(&it["modulus"]);
    let n = number(&vectors[0]["modulus"]);
    for vector in &vectors {
        let values = ["base", "result", "mp", "mq"].map(|field| number(&vector[field]));
        // Some corners are N itself, or near it.
        let is_own = |it: &BigUint| (&n - it.min(&n)).bits() > 500;
        values
            .into_iter()
            .chain([faulty(vector)])
            .filter(is_own)
            .for_each(|it| secrets.add("a value", it));
    }
    let p = vectors[0]["p"].as_str().unwrap();
    let each = |line: &dyn Fn(&Value) -> String| vectors.iter().map(|it| line(it) + "\n").collect();
    let files: [(i32, &str, String); 5] = [
        (1, "", each(&|it| format!("{:x}", faulty(it)))),
        (1, "", each(&|_| p.to_owned())),
        (1, "--expect mp", each(&|it| it["mq"].as_str().unwrap().to_owned())),
        (2, "", each(&|_| format!("result = {p}g"))),
        (2, "", each(&|_| format!("p{p} = {p}"))),
    ];
    for (code, flags, results) in &files {
        write_private(&shell, "results.txt", results);
        for form in ["", "--json"] {
            secrets.kept_by(
                &shell,
                *code,
                &format!("check set results.txt --junit j.xml {flags} {form}"),
            );
        }
    }

    write_private(&shell, "results.txt", &files[0].2);
    let check = "check set results.txt --junit j.xml";
    assert_contains(&shell.expect(1, check).0, "--show-private shows them");
    assert_contains(&shell.read("j.xml"), "--show-private shows them");
    let report: Value =
        serde_json::from_str(&shell.expect(1, &format!("{check} --json")).0).unwrap();
    let failure = &report["failures"][0];
    assert_eq!((&failure["kind"], &failure["expected"]), (&"value".into(), &Value::Null));
    assert_eq!(hex(failure["operands"]["modulus"].as_str().unwrap()), n);

    chmod(&shell.path("j.xml"), 0o644);
    assert_contains(&shell.expect(1, &format!("{check} --show-private")).0, p);
    assert_contains(&shell.read("j.xml"), p);
    assert_eq!(mode(&shell.path("j.xml")), 0o600);

    let library = cryptosim::vectors::Check::new(shell.path("set"));
    let debugged =
        |check: cryptosim::vectors::Check| format!("{:?}", check.run(shell.path("results.txt")));
    assert_eq!(secrets.found_in(debugged(library.clone()).as_bytes()), None);
    assert!(secrets.found_in(debugged(library.with_show_private()).as_bytes()).is_some());
}

#[test]
fn what_the_seed_draws_and_a_short_exponent_are_no_secret() {
    let shell = Shell::new();
    shell.write("usual", "");
    for flags in ["rsa-crt --bits 128", "modexp --bits 128 --exponent 65537"] {
        shell.vectors(&format!("--op {flags} --count 3"));
        shell.write("results.txt", "5\n6\n7\n");
        assert_contains(&shell.expect(1, "check vectors results.txt").0, "found 0");
        assert_eq!(mode(&shell.path("vectors/vectors.jsonl")), mode(&shell.path("usual")));
    }
    shell.text("run --arch serial --bits 64 --op decrypt --trace --wave seeded.vcd");
    assert_eq!(mode(&shell.path("seeded.vcd")), mode(&shell.path("usual")));
}

#[test]
fn files_that_reveal_a_secret_are_for_their_owner_alone() {
    let shell = Shell::new();
    Secrets::plant(&shell);
    for name in ["a.csv", "a.npy", "a.svg", "a.png"] {
        shell.text(&format!("run --arch serial --bits 16 --power {name}"));
        chmod(&shell.path(name), 0o666);
        shell.text(&format!("run {DECRYPT} --cycles ..9 --power {name}"));
        assert_eq!(mode(&shell.path(name)), 0o600, "{name}");
    }
    shell.text(&format!("run {DECRYPT} --cycles ..9 --wave a.fst"));
    assert_eq!(mode(&shell.path("a.fst")), 0o600);

    let is_private = |folder: &str| {
        shell.list(folder).iter().all(|name| mode(&shell.path(folder).join(name)) == 0o600)
    };
    shell.text(&format!("{CRT_SET} --format csv"));
    shell.write("password.txt", "hunter2");
    shell.text("workload srp --password-file password.txt --out log-on");
    for folder in ["set", "log-on"] {
        assert!(is_private(folder) && mode(&shell.path(folder)) == 0o700, "{folder}");
    }
    for again in ["vectors --from set --out set", CRT_SET] {
        shell.list("set").iter().for_each(|name| chmod(&shell.path("set").join(name), 0o644));
        shell.text(&format!("{again} --force"));
        assert!(is_private("set"), "{again}");
    }
}

#[test]
fn nobody_else_can_enter_the_folder_where_a_file_is_staged() {
    let shell = Shell::new();
    let staging = || shell.list(".").into_iter().find(|name| name.starts_with(".cryptosim-"));
    let seen = std::cell::Cell::new(None);
    shell.interrupt_when(2, "run --arch serial --op decrypt --wave out.fst", || {
        seen.set(staging().map(|name| mode(&shell.path(&name))));
        seen.get().is_some()
    });
    assert_eq!(seen.get(), Some(0o700));
}

#[test]
fn a_view_of_a_keys_scalar_must_be_asked_for_as_that_of_its_exponent_must() {
    let shell = Shell::new();
    Secrets::plant(&shell);
    for view in ["--wave w.vcd", "--power p.csv", "--trace"] {
        shell.refuses(&format!("run {CURVE} {view}"), "add --op sign");
    }
    shell.refuses(&format!("run {CURVE} --op sign --trace"), "add --show-private");
    shell.refuses(&format!("run {CURVE} --op sign --scalar 5"), "scalar of a private --key");
    shell.refuses(&format!("run {CURVE} --op verify"), "--op is for the RSA designs");
    for (name, consent) in
        [("a.vcd", "--op sign"), ("b.vcd", "--op decrypt"), ("c.vcd", "--show-private")]
    {
        shell.text(&format!("run {CURVE} {consent} --wave {name} --cycles ..9"));
        assert_eq!(mode(&shell.path(name)), 0o600);
    }

    symlink("/dev/stdout", shell.path("log.vcd")).unwrap();
    let printing = format!("run {DECRYPT} --wave log.vcd --cycles ..9");
    shell.refuses(&printing, "that would print your secret");
    assert_contains(&shell.text(&format!("{printing} --show-private")), "$enddefinitions");
}
