//! Damaged files get an answer or an error, never a panic or a hang.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rayon::prelude::*;

use crate::shell::{Shell, TOY, key_file};

const INSERTS: [&str; 14] =
    ["0", "9", "-", "99999999999999999999", "\n", "\"", "=", ",", ".", "[", "é", "\0", "nan", "x"];

/// Each edit cuts, drops, repeats, overwrites or inserts.
fn mangle(mut bytes: Vec<u8>, edits: &[(u8, Index, u8)]) -> Vec<u8> {
    for &(kind, place, value) in edits {
        let at = place.index(bytes.len() + 1);
        let span = at..bytes.len().min(at + 1 + usize::from(value % 16));
        match kind {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3 | 4 => bytes[span].iter_mut().take(1).for_each(|byte| *byte = value),
            _ => drop(bytes.splice(at..at, INSERTS[usize::from(value) % INSERTS.len()].bytes())),
        }
    }
    bytes
}

#[test]
fn every_reader_survives_mangled_files() {
    let shell = Shell::new();
    shell.text("vectors --op modadd --bits 40 --count 4 --format readmemh --out set");
    shell.text("vectors --op point-double --count 2 --out points");
    ["vcd", "fst"]
        .iter()
        .for_each(|format| drop(shell.text(&format!("{TOY} --wave own.{format}"))));
    let file = |name: &str| std::fs::read(shell.path(name)).unwrap();
    let (diff, small) = (TOY.replacen("run", "diff", 1), "--bits 16 --mode fast");
    let readers: Vec<(Vec<u8>, String)> = vec![
        (key_file("pkcs8.der"), "constants --key @".into()),
        (key_file("certificate.pem"), "constants --key @".into()),
        (
            key_file("ec-explicit.der"),
            "vectors --op point-double --count 1 --out @.set --force --key @".into(),
        ),
        (
            shell.text("template --arch engine").into(),
            format!("run --arch accelerator {small} --timing @"),
        ),
        (
            shell.text("template --arch engine --format csv").into(),
            format!("run --arch engine --requests 1 {small} --timing @"),
        ),
        (
            "p = 23\na = 1\nb = 1\ngx = 3\ngy = '0xa'\nn = 28\nh = 1".into(),
            "constants --curve @".into(),
        ),
        (
            "input x, y\nt = x * y; u = t - x\nt = u / 2".into(),
            "schedule --multipliers 2 --formula @".into(),
        ),
        (file("set/manifest.json"), "check @ set/vectors.jsonl".into()),
        (file("points/manifest.json"), "check @ points/vectors.jsonl".into()),
        (file("set/vectors.jsonl"), "check set @".into()),
        (file("set/vectors.memh"), "check points @".into()),
        (file("own.vcd"), format!("{diff} --against @")),
        (file("own.fst"), format!("{diff} --against @")),
        (
            "latency = 0\nfirst_cycle = 0\n[signals]\nz = { name = 'z', latency = 0 }".into(),
            format!("{diff} --against own.vcd --map @"),
        ),
        (
            "arch = 'serial'\nbits = [64]\ns = '8..9'\nmax_area = '500 slices'".into(),
            "explore @".into(),
        ),
        ("n = '0xfffffffb'\ng = 2".into(), "workload srp --group @".into()),
        (
            "host_ms = 2\njitter = 0.5".into(),
            "workload certificates --requests 1 --replicas 1 --costs @".into(),
        ),
    ];
    readers.par_iter().enumerate().for_each(|(number, (clean, line))| {
        let config = Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            max_shrink_iters: 0,
            ..Config::default()
        };
        let edits = prop::collection::vec((0..8u8, any::<Index>(), any::<u8>()), 1..4);
        let name = format!("mangled{number}");
        let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
        let outcome = TestRunner::new(Config { cases, ..config }).run(&edits, |edits| {
            shell.write(&name, mangle(clean.clone(), &edits));
            let mut command = shell.command(&line.replace('@', &name));
            let mut child = command
                .stdout(std::process::Stdio::null())
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap();
            let deadline = Instant::now() + Duration::from_secs(60);
            while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(1));
            }
            drop(child.kill());
            let status = child.wait().unwrap();
            prop_assert!(matches!(status.code(), Some(0..=2)), "{}", status);
            Ok(())
        });
        outcome.unwrap_or_else(|cause| panic!("reader {number}, {line}: {cause}"));
    });
}
