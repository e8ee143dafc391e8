//! Blocks on a bus, and chips whose tables have no clock. The RTL tests run the Verilog.

use crate::shell::Shell;

const RING: &str = "--arch dsp --bits 1024 --mode fast";

#[test]
fn the_command_that_explore_prints_writes_its_answer_and_run_agrees() {
    for question in
        ["--bits 1024 --s 17", "--op verify --curve Ed25519", "--op verify --bits 1024 --s 17"]
    {
        let (shell, question) =
            (Shell::new(), format!("explore --device ecp5-45k --bus apb {question}"));
        let (text, best) = (shell.text(&question), shell.json(&question)["best"][0].clone());
        let command = text.lines().find_map(|line| line.strip_prefix("  cryptosim ")).unwrap();
        assert_eq!(shell.json(command)["cores"], best["cores"]);
        let design = command
            .replace(&format!("--cores {}", best["cores"]), "")
            .replace("--out block", "--mode fast");
        let run = shell.json(&design.replacen("rtl", "run", 1));
        assert_eq!(
            (&run["runs"][0]["cycles"], &run["runs"][0]["valid"]),
            (&best["cycles"], &true.into())
        );
        let copies = best["cores"].as_u64().unwrap();
        for kind in ["luts", "dsps", "brams"] {
            assert_eq!(best["resources"][kind], copies * run["resources"][kind].as_u64().unwrap());
        }
    }
}

#[test]
fn a_block_costs_more_than_its_core_and_refuses_what_that_takes() {
    let shell = Shell::new();
    let [bare, block] =
        ["", "--bus apb"].map(|bus| shell.json(&format!("run {RING} --crt --op sign {bus}")));
    for path in ["/runs/0/cycles", "/resources/luts", "/resources/brams"] {
        assert!(
            block.pointer(path).unwrap().as_u64() > bare.pointer(path).unwrap().as_u64(),
            "{path}"
        );
    }
    assert_eq!(block["runs"][0]["result"], bare["runs"][0]["result"]);
    for job in [format!("--base 0x{}", "f".repeat(256)), "--op verify --signature 2".to_owned()] {
        let run = &shell.json(&format!("run {RING} --bus apb {job}"))["runs"][0];
        assert!(run["valid"] == false && run["result"].is_null());
    }
}

#[test]
fn what_no_block_does_is_refused_and_nothing_is_written() {
    let shell = Shell::new();
    for (flags, cause) in [
        ("--arch serial --bus apb", "around --arch dsp or pka"),
        ("--arch dsp --bus wishbone", "neither axi4-lite nor apb"),
        ("--arch dsp --bus apb --op verify --bits 256", "needs --bits 489 or more"),
        ("--arch dsp --crt --op verify", "--crt is for signing"),
        ("--arch dsp --bus apb --op encrypt", "use --op verify"),
        ("--arch dsp --bus apb --hash sha256", "--hash is for --op verify"),
        ("--arch dsp --cores 0", "from 1 to 1024"),
        ("--arch dsp --bus apb --bits 16384 --s 8 --window 6", "a smaller --window"),
        ("--arch pka --crt", "--crt is for --arch dsp"),
        ("--arch pka --op x25519 --curve P-256", "is on 25519"),
    ] {
        shell.refuses(&format!("rtl {flags} --out out"), cause);
    }
    shell.refuses(&format!("run {RING} --bus apb --trace"), "of a bare core");
    shell.refuses("explore --arch serial --bus apb", "around --arch dsp or pka");
    assert_eq!(shell.json("run --arch pka --op x25519 --mode fast")["curve"], "Curve25519");
}

#[test]
fn no_clock_is_invented_and_a_given_one_buys_no_longer_path() {
    let shell = Shell::new();
    let run = shell.json(&format!("run {RING} --op verify --device xc7a100t"));
    assert!(
        run["clock"].is_null()
            && run["runs"][0]["time_ns"].is_null()
            && run["resources"]["dsps"] == 8
    );
    shell.refuses("explore --device artix7-100t", "give the --clock");
    shell.refuses(&format!("run {RING} --clock 100MHz"), "give --device or --timing");
    shell.refuses("explore --device artix7-100t --clock 100", "needs a unit");

    let best = &shell.json("explore --device artix7-100t --clock 200MHz --bits 2048")["best"][0];
    assert!(
        best["period_ns"] == 5.0 && best["clock_basis"] == "given" && best["s"] == 17,
        "{best}"
    );
    // The ECP5's table shows that no ring is that quick.
    let [quick, slow] = ["200MHz", "20ns"]
        .map(|it| shell.json(&format!("run {RING} --op verify --device ecp5-85k --clock {it}")));
    assert!(
        quick["clock"]["period_ns"].as_f64() > Some(10.0) && slow["clock"]["period_ns"] == 20.0
    );
}

#[test]
fn a_typed_table_is_not_stretched_over_what_it_does_not_give() {
    let shell = Shell::new();
    shell.write("mine.csv", "arch,name,t_ck_ns,luts,dsps,capacity_dsps\ndsp,ring,5,900,4,90\n");
    let run = format!("run {RING} --op verify --dsps 4 --timing mine.csv");
    assert_eq!(shell.json(&run)["resources"]["dsps"], 4);
    shell.refuses(&format!("{run} --s 64"), "at this S");
    shell.refuses("explore --timing mine.csv --bits 1024", "does not say their --dsps");
    let report = shell.json("explore --timing mine.csv --bits 1024 --dsps 4");
    assert!(
        report["rows"].as_array().unwrap().iter().all(|row| row["s"] == 17 && row["window"] == 4)
    );
}
