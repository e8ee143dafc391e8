//! Runs on keys, halves, systems and curves.

use std::io;
use std::ops::ControlFlow;

use cryptosim_catalog::Mode;
use cryptosim_catalog::ecc::Point;
use cryptosim_tasks::Observer;
use cryptosim_tasks::job::KeyOp;
use cryptosim_tasks::run::trace::{Layout, Row, TraceSink};
use cryptosim_tasks::run::{Report, Request, ecc, engine, execute, rsa};
use num_bigint::BigUint;
use tempfile::TempDir;

use crate::requests::{design, stored, written};

/// For a run that asks for no trace.
struct Untraced;

impl Observer for Untraced {}

impl TraceSink for Untraced {
    fn open_trace(&mut self, _: &Layout) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn row(&mut self, _: &Row<'_>) -> io::Result<ControlFlow<()>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn close_trace(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn on(words: &'static str) -> Request {
    Request { design: design(words), ..Request::default() }
}

fn keyed(words: &'static str, mode: Mode, key: &str) -> Request {
    let mut request = Request { mode: Some(mode), ..on(words) };
    request.job.key = Some(stored(&format!("keys/{key}")));
    request
}

pub(crate) fn exponentiation(request: &Request) -> rsa::Run {
    let Report::Rsa(mut report) = execute(request, &mut Untraced).unwrap() else { panic!() };
    report.runs.swap_remove(0)
}

fn batch(request: &Request) -> engine::Report {
    let Report::Engine(report) = execute(request, &mut Untraced).unwrap() else { panic!() };
    *report
}

fn multiplication(request: &Request) -> ecc::Run {
    let Report::Ecc(report) = execute(request, &mut Untraced).unwrap() else { panic!() };
    report.runs[0].clone()
}

#[test]
fn decryption_undoes_encryption_with_any_rsa_key() {
    for (key, bits) in [("pkcs1.der", 512), ("pss.pem", 512), ("three-primes.pem", 1024)] {
        let run = |op, mode, base: &BigUint| {
            let mut request = keyed("serial", mode, key);
            (request.job.op, request.job.base) = (Some(op), Some(base.to_string()));
            exponentiation(&request)
        };
        let message = BigUint::from(0x1234u32);
        let cipher = run(KeyOp::Encrypt, Mode::Fast, &message).result.0;
        let plain = run(KeyOp::Decrypt, Mode::Step, &cipher);
        assert_eq!((plain.result.0, plain.exponent_bits), (message, bits));
    }
}

#[test]
fn halves_give_the_plain_result_on_every_design_with_any_two_primes() {
    // These keys have equal primes; p of 200 bits and q of 312; and the same two swapped.
    for (key, half_bits) in [("pkcs1.pem", 256), ("short-p.pem", 312), ("short-q.pem", 312)] {
        for arch in ["serial", "carry-save", "systolic"] {
            for mode in [Mode::Step, Mode::Fast] {
                let mut request = keyed(arch, mode, key);
                (request.job.op, request.job.base) = (Some(KeyOp::Decrypt), Some("0xfeed".into()));
                let plain = exponentiation(&request);
                request.job.crt = true;
                let halves = exponentiation(&request);
                assert_eq!(
                    (halves.result.0, halves.crt.unwrap().bits),
                    (plain.result.0, half_bits)
                );
                assert!(halves.cycles < plain.cycles / 2);
            }
        }
    }
}

#[test]
fn the_accelerators_time_includes_its_transfers() {
    let run = exponentiation(&on("accelerator"));
    let phases: u64 = run.phases.0.iter().map(|(_, cycles)| cycles).sum();
    assert_eq!([run.processor_cycles, run.cycles], [87_510, phases]);
    assert_eq!((run.time_ns.unwrap() / 1e3).round(), 1143.0);
    assert_eq!(run.hardware.clock.unwrap().slow.unwrap().slow_period_ns, 52.0);
    assert_eq!(run.hardware.area.unwrap().brams, Some(8));
}

#[test]
fn the_engine_fills_its_area() {
    let usual = batch(&on("engine"));
    assert_eq!(usual.cores, 15);
    assert!((usual.ops_per_second / 64.28 - 1.0).abs() < 0.005);

    let mut smaller = Request { requests: Some(1), ..on("engine") };
    smaller.system.area = Some(10_000);
    assert_eq!(batch(&smaller).cores, 8);

    let mixed =
        batch(&Request { mix: vec![vec![1024, 17, 17]], requests: Some(30), ..on("engine") });
    let latency = |name| mixed.latency_ns.0.iter().find(|it| it.0 == name).unwrap().1;
    assert!(latency("p50") < 5e6 && latency("p90") > 233e6);
}

#[test]
fn the_prototype_is_within_a_tenth_of_the_papers_time() {
    let time = multiplication(&on("ecc")).time_ns.unwrap();
    assert!((time / 6.282e6 - 1.0).abs() < 0.1, "{time}");
}

#[test]
fn every_kind_of_key_gives_the_point_that_openssl_does() {
    let digits = std::fs::read(stored("keys/ec-point.txt")).unwrap();
    let [x, y] = [&digits[..64], &digits[64..]].map(|it| BigUint::parse_bytes(it, 16).unwrap());
    for (key, scalar) in [
        ("ec.pem", None),
        ("ec-pkcs8.der", None),
        ("ec-explicit.der", None),
        ("ec-compressed.pem", Some("1")),
        ("ec-certificate.pem", Some("1")),
    ] {
        let mut request = keyed("ecc", Mode::Fast, key);
        request.point.scalar = scalar.map(str::to_owned);
        assert_eq!(multiplication(&request).result, Point::Affine(x.clone(), y.clone()), "{key}");
    }
}

#[test]
fn the_papers_time_stands_only_beside_its_own_job() {
    let published = |change: &dyn Fn(&mut Request)| {
        let mut request = Request { mode: Some(Mode::Fast), ..on("ecc bits=160") };
        change(&mut request);
        multiplication(&request).published_cycles
    };
    let folder = TempDir::new().unwrap();
    let toy =
        written(&folder, "toy.toml", "p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1\n");
    assert_eq!(published(&|_| ()), Some(628_200));
    assert_eq!(published(&|it| it.point.scalar = Some(format!("0x{}", "f".repeat(50)))), None);
    assert_eq!(published(&|it| it.design.curve = Some(toy.display().to_string())), None);
    assert_eq!(published(&|it| it.point.point = Some("infinity".into())), None);
}
