use crate::shell::{Shell, TOY};

#[test]
fn bad_operands_name_the_cause_and_the_cure() {
    let shell = Shell::new();
    shell.write("long.txt", format!("0x1{}", "f".repeat(4096)));
    shell.write("longer.txt", format!("0x1{}", "f".repeat(16_384)));
    for (operands, message) in [
        ("--modulus 10 --exponent 3", "even; Montgomery multiplication needs an odd modulus"),
        ("--modulus 0 --exponent 3", "below 3"),
        ("--modulus 1 --exponent 3", "below 3"),
        ("--modulus @long.txt --exponent 3", "16385 bits; give one of at most 16384"),
        ("--modulus 9 --exponent @longer.txt", "at most 65536"),
        ("--modulus ff --exponent 3", "--modulus: the digits include a to f; put 0x"),
        ("--modulus 9 --exponent -3", "--exponent: the number is negative"),
        ("--modulus @missing --exponent 3", "cannot read missing"),
        ("--modulus 9", "--exponent"),
        ("--modulus 3233 --exponent 17 --bits 11", "use --bits 12 or more"),
        ("--modulus 3233 --exponent 17 --exponent-bits 4", "use --exponent-bits 5 or more"),
        ("--bits 16384 --exponent-bits 3", "--exponent-bits 16384 or more, or --op encrypt"),
        ("--bits 16384 --signals nope", "no signal matches"),
        ("--s 3", "from 4 to 1024"),
        ("--s 1025", "from 4 to 1024"),
        ("--bits 16385", "from 2 to 16384"),
        ("--bits 7", "--bits 8 or more"),
        ("--key .", "cannot read ."),
    ] {
        shell.refuses(&format!("run --arch serial --wave out.vcd {operands}"), message);
    }
}

#[test]
fn bad_views_and_tables_are_refused_before_any_output() {
    let shell = Shell::new();
    shell.write("bad.toml", "[[block]]\nname = 'a'\ntck = 1");
    shell.write("other.toml", "[[block]]\nname = 'a'\nt_ck_ns = 1\narch = 'accelerator'");
    for (flags, message) in [
        ("--wave missing/out.vcd", "cannot write missing/out.vcd"),
        ("--wave out.txt", "end the name in .vcd or .fst"),
        ("--wave out.fst --mode fast", "use --mode step"),
        (
            "--wave out.fst --trace --signals z.summ",
            "no signal matches \"z.summ\"; the signals are",
        ),
        ("--wave out.fst --cycles 258..", "ends on cycle 257"),
        ("--wave out.fst --cycles 9..3", "ends before it starts"),
        ("--cycles 1..3", "--wave"),
        ("--timing bad.toml", "bad.toml as a timing table: line 3: unknown field `tck`"),
        ("--timing other.toml", "no block for this design"),
    ] {
        shell.refuses(&format!("{TOY} {flags}"), message);
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    for flag in ["--key ", "--timing ", "--base @"] {
        Shell::new().refuses(&format!("run --arch serial {flag}/dev/zero"), "16 MiB");
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let shell = Shell::new();
    let inputs = [
        ("toy.toml", "format = 1\np = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1"),
        ("square.txt", "input x; y = x * x"),
        ("scalar.vcd", "5"),
        ("study.toml", "bits = 64"),
        ("chip.csv", "name,t_ck_ns\ncore,2"),
    ];
    inputs.iter().for_each(|(name, text)| shell.write(name, text));
    shell.vectors("--op modadd --bits 8 --count 1");
    shell.write("results.txt", "0");
    for line in [
        "run --arch ecc --curve toy.toml --export toy.toml",
        "run --arch ecc --curve toy.toml --timing chip.csv --export ./chip.csv",
        "run --arch ecc --curve toy.toml --scalar @scalar.vcd --wave scalar.vcd",
        "schedule --formula square.txt --export square.txt",
        "report study.toml --out study.toml",
        "check vectors results.txt --junit results.txt",
        "check vectors results.txt --junit vectors/manifest.json",
        "check vectors results.txt --junit vectors/vectors.jsonl",
        "diff --arch serial --against scalar.vcd --wave scalar.vcd",
    ] {
        shell.refuses(&format!("{line} --force"), "it is an input");
    }
    shell.refuses("schedule --formula add --gantt same.svg --export ./same.svg", "twice");
    shell.refuses("run --arch ecc --curve toy.toml --wave same.vcd --export same.vcd", "twice");
    inputs.iter().for_each(|(name, text)| assert_eq!(shell.read(name), *text));
}

#[test]
fn every_toml_file_takes_format_1_and_names_a_newer_one() {
    let shell = Shell::new();
    for (line, text) in [
        ("run --arch ecc --curve", "p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1"),
        ("workload srp --group", "n = 1019\ng = 2"),
        ("workload certificates --requests 2 --costs", "host_ms = 1"),
        ("run --arch serial --op encrypt --timing", "block = [{ name = 'core', t_ck_ns = 2 }]"),
        ("explore", "bits = 64"),
    ] {
        shell.write("file.toml", format!("format = 1\n{text}"));
        shell.text(&format!("{line} file.toml"));
        shell.write("file.toml", format!("format = 2\ncolour = 'red'\n{text}"));
        shell.refuses(&format!("{line} file.toml"), "it has format 2");
    }
}

#[test]
fn what_would_have_no_effect_is_named() {
    let shell = Shell::new();
    shell.refuses(&format!("{TOY} --power p.csv --signals clk"), "the clock is none");
    shell.write("map.toml", "\n");
    shell.text(&format!("{TOY} --wave w.vcd"));
    let diff = TOY.replace("run", "diff");
    shell.refuses(&format!("{diff} --against w.vcd --map map.toml"), "it is empty");
    shell.write("map.toml", "ignore = 'z'");
    shell.text(&format!("{diff} --against w.vcd --map map.toml"));
    let add = "vectors --arch ecc --op point-add --algorithm ladder --count 1 --out out";
    assert!(shell.expect(0, add).1.contains("--algorithm has no effect on --op point-add"));
}
