//! `run --power` and `run --blind`.

use rayon::prelude::*;
use serde_json::Value;

use crate::options::FORMS;
use crate::shell::{Shell, TOY, assert_contains, key_file};
use crate::watching::open;

/// The header and the rows of a CSV file.
fn table(shell: &Shell, name: &str) -> (Vec<String>, Vec<Vec<f64>>) {
    let mut reader = csv::Reader::from_path(shell.path(name)).unwrap();
    let header = reader.headers().unwrap().iter().map(str::to_owned).collect();
    (header, reader.deserialize().map(Result::unwrap).collect())
}

fn column(shell: &Shell, name: &str, column: usize) -> Vec<f64> {
    table(shell, name).1.iter().map(|row| row[column]).collect()
}

/// The bits that change on each rising edge but the first, by another program's reader.
fn toggles_in_waveform(shell: &Shell, scope: &str) -> Vec<f64> {
    let wave = open(shell, "out.vcd");
    let (hierarchy, mut counts) = (wave.hierarchy(), vec![0.0; wave.time_table().len() / 2]);
    for variable in hierarchy.all_vars().map(|it| &hierarchy[it]) {
        let name = variable.full_name(hierarchy);
        let changes = wave.get_signal(variable.signal_ref()).unwrap().iter_changes();
        let changes: Vec<_> =
            changes.map(|(time, it)| (time, it.to_bit_string().unwrap())).collect();
        let is_counted =
            !name.ends_with(".clk") && name.split_once('.').unwrap().1.starts_with(scope);
        for pair in changes.windows(2).filter(|_| is_counted) {
            let differing = pair[0].1.bytes().zip(pair[1].1.bytes()).filter(|(a, b)| a != b);
            counts[pair[1].0 as usize / 2] += differing.count() as f64;
        }
    }
    counts.split_off(1)
}

#[test]
fn the_trace_is_the_waveforms_toggles_on_every_design() {
    let job =
        "--modulus 0xc0ffee0ddba11ad5 --exponent 0x2d --exponent-bits 6 --base 0xfacade12345678";
    let designs = [
        "serial --s 8",
        "serial --s 64",
        "serial --s 40",
        "serial --s 128",
        "serial --s 64 --bits 200",
        "serial --s 100 --bits 300 --variant cilardo",
        "carry-save",
        "systolic",
        "systolic --radix 16 --window 2",
        "systolic --radix 4 --arrays 2",
        "dsp --dsps 2",
        "dsp --s 40 --dsps 1 --window 3",
        "accelerator --s 16",
        "accelerator --s 128",
    ];
    let others = [
        "engine --bits 40 --s 16 --cores 3 --requests 7 --mix 9,3",
        "engine --bits 40 --s 256 --cores 1 --requests 2 --mix 5",
        "ecc --cycles ..3000",
        "ecc --algorithm ladder --memory central --cycles 9000..12000",
        "ecc --dsps 2 --affine-tables --cycles ..2000",
    ];
    let exponentiators = designs.iter().chain(&FORMS).map(|design| format!("{design} {job}"));
    let lines: Vec<_> = exponentiators.chain(others.map(str::to_owned)).collect();
    lines.par_iter().for_each(|line| {
        let shell = Shell::new();
        let report = shell.json(&format!("run --arch {line} --power alone.csv"));
        shell.text(&format!("run --arch {line} --power blocks.csv --by-block --wave out.vcd"));
        let (expected, alone) = (toggles_in_waveform(&shell, ""), column(&shell, "alone.csv", 1));
        // A waveform that starts late cannot show the edge into its first cycle.
        let skipped = usize::from(line.contains("9000.."));
        assert_eq!(alone[skipped..], expected, "{line}");
        assert_eq!(column(&shell, "blocks.csv", 1), alone, "{line}");
        let total = report["toggles"].as_f64().or(report["runs"][0]["toggles"].as_f64());
        assert_eq!(total, Some(alone.iter().sum()), "{line}");

        let (header, rows) = table(&shell, "blocks.csv");
        assert!(rows.iter().all(|row| row[1] == row[2..].iter().sum::<f64>()), "{line}");
        let block = header.iter().rposition(|name| name != "top").unwrap();
        let own = toggles_in_waveform(&shell, &format!("{}.", header[block]));
        assert_eq!(column(&shell, "blocks.csv", block)[skipped..], own, "{line}");
    });
}

#[test]
fn a_window_sums_its_cycles() {
    let (shell, run) = (Shell::new(), "run --arch serial --bits 64 --s 8 --op decrypt");
    shell.text(&format!("{run} --power all.csv"));
    let (header, rows) = table(&shell, "all.csv");
    assert_eq!((header, rows[0][0]), (vec!["cycle".to_owned(), "toggles".to_owned()], 1.0));
    assert!(rows.len() > 40_000);
    for (window, flags) in
        [(7, ""), (1000, "--by-block"), (20_000, ""), (5000, "--by-block"), (1 << 30, "")]
    {
        shell.text(&format!("{run} --power sums.csv --power-window {window} {flags}"));
        let sum = |rows: &[Vec<f64>]| vec![rows[0][0], rows.iter().map(|row| row[1]).sum()];
        let found: Vec<_> =
            table(&shell, "sums.csv").1.iter().map(|row| row[..2].to_vec()).collect();
        assert_eq!(found, Vec::from_iter(rows.chunks(window).map(sum)), "{window}");
    }
    shell.text(&format!("{run} --power part.csv --cycles 100..199"));
    assert_eq!(table(&shell, "part.csv").1, rows[99..199]);
}

#[test]
fn noise_is_seeded_and_has_its_deviation() {
    let shell = Shell::new();
    let trace = |flags: &str| {
        let job = "--bits 64 --s 8 --modulus 3233 --exponent 17 --exponent-bits 64 --base 65";
        shell.text(&format!("run --arch serial {job} --power out.csv {flags}"));
        column(&shell, "out.csv", 1)
    };
    let (clean, noisy) = (trace(""), trace("--noise 5"));
    assert!(noisy == trace("--noise 5") && noisy != trace("--noise 5 --seed 2"));
    let moment = |power| {
        noisy.iter().zip(&clean).map(|(a, b)| (a - b).powi(power)).sum::<f64>() / clean.len() as f64
    };
    assert!(moment(1).abs() < 0.1 && (moment(2).sqrt() - 5.0).abs() < 0.1);
}

#[test]
fn arrays_and_plots_are_written() {
    let shell = Shell::new();
    for name in ["out.csv", "out.npy", "out.PNG", "out.svg --by-block"] {
        shell.text(&format!("{TOY} --power {name}"));
    }
    let file = std::fs::read(shell.path("out.npy")).unwrap();
    let array: Vec<u32> = npyz::NpyFile::new(&file[..]).unwrap().into_vec().unwrap();
    assert_eq!(Vec::from_iter(array.into_iter().map(f64::from)), column(&shell, "out.csv", 1));
    assert!(std::fs::read(shell.path("out.PNG")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(
        shell.read("out.svg").lines().filter(|it| ["control", "z", "top"].contains(it)).count(),
        3
    );
}

#[test]
fn a_real_keys_decryption_is_traced_only_when_it_is_asked_for() {
    let (shell, run) = (Shell::new(), "run --arch serial --s 256 --key key.pem --power out.csv");
    shell.write("key.pem", key_file("pkcs1.pem"));
    let runs = shell.json(run)["runs"].take();
    assert_eq!(runs[0]["cycles"], table(&shell, "out.csv").1.len());
    assert!(runs[0]["toggles"].is_u64() && runs[1]["toggles"].is_null());
    assert_contains(
        &shell.expect(0, &format!("{run} --op decrypt --cycles ..9")).1,
        "reveals your secret",
    );
    shell.refuses("run --arch engine --key key.pem --power other.csv", "add --op decrypt");

    let runs = shell.json("run --arch serial --bits 64 --power out.csv")["runs"].take();
    assert!(runs[1]["toggles"].as_u64() > runs[0]["toggles"].as_u64());
}

#[test]
fn bad_requests_are_refused_at_once() {
    let shell = Shell::new();
    for (flags, message) in [
        ("--bits 16384 --op decrypt --power out.npy", "--power-window 258 would fit"),
        ("--power out.txt", ".csv, .npy, .svg or .png"),
        ("--power out.csv --mode fast", "--mode step"),
        ("--power out.csv --power-window 0", "from 1 to"),
        ("--power out.csv --noise -1", "from 0 to"),
        ("--power out.csv --noise nan", "from 0 to"),
        ("--noise 1", "--power"),
        ("--blind base --op encrypt", "protects a decryption"),
    ] {
        shell.refuses(&format!("run --arch serial {flags}"), message);
    }
    shell.refuses("run --arch engine --requests 100000000 --power out.npy", "at most 10000");
}

#[test]
fn a_window_is_held_against_the_blinded_run() {
    let (shell, run) =
        (Shell::new(), "run --arch serial --bits 64 --s 4 --op decrypt --power out.csv");
    shell.text(&format!("{run} --blind exponent --cycles 152785.."));
    assert_eq!(shell.read("out.csv").lines().count(), 2);
    shell.refuses(&format!("{run} --blind exponent --cycles 152786.."), "ends on cycle 152785");
}

#[test]
fn blinding_keeps_the_result_and_costs_only_the_longer_secret() {
    let shell = Shell::new();
    for (design, secret, length) in [
        ("serial --bits 128 --op decrypt", "exponent", "exponent_bits"),
        ("accelerator --bits 128 --op decrypt --crt", "exponent", "exponent_bits"),
        ("ecc --algorithm ladder --mode fast", "scalar", "scalar_bits"),
    ] {
        let run = |flags: &str| -> Value {
            shell.json(&format!("run --arch {design} {flags}"))["runs"][0].take()
        };
        let [plain, base, both] = ["", "--blind base", &format!("--blind {secret},base")].map(run);
        assert!(plain["result"] == base["result"] && plain["result"] == both["result"]);
        assert_eq!(plain["cycles"], base["cycles"]);
        assert_eq!(both[length].as_u64(), plain[length].as_u64().map(|bits| bits + 64));
        assert!(both["cycles"].as_u64() > plain["cycles"].as_u64());
    }
}
