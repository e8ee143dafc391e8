//! The verdicts on leakage, with controls in both directions.

use cryptosim_catalog::blinding::Blinding;
use cryptosim_tasks::job::BlindingRequest;
use cryptosim_tasks::leakage::{DesignReport, Groups, Report, Request, execute};
use cryptosim_tasks::run::ProbeRequest;
use tempfile::TempDir;

use crate::requests::{design, written};

const SERIAL: &str = "serial bits=64 s=16";

/// With the fewest traces, for a test that is not about the t-test.
fn brief(words: &'static str) -> Request {
    let mut request = Request { traces: Some(4), ..Request::default() };
    request.test.core.design = design(words);
    request
}

fn seeded(seed: u64, mut request: Request) -> Request {
    request.test.set.seed = Some(seed);
    request
}

fn blinding(secret: bool, base: bool) -> BlindingRequest {
    BlindingRequest { blind: vec![Blinding { secret, base }] }
}

fn verdicts(request: Request) -> DesignReport {
    let Report::Design(report) = execute(&request, &mut ()).unwrap() else { panic!("no design") };
    report
}

#[test]
fn the_plain_word_serial_design_shows_its_whole_exponent_and_its_base() {
    let report = verdicts(Request { traces: Some(100), ..brief("serial") });
    assert_eq!([report.bits, report.bits_recovered], [256; 2]);
    assert!(
        report.time.constant_time && report.power.leaks == Some(true) && !report.read_from_lengths
    );
    assert!(report.power.max_t > report.power.threshold);
}

#[test]
fn groups_with_the_same_inputs_show_no_leak() {
    let of = |groups| Request { groups, traces: None, ..brief(SERIAL) };
    for request in [
        of(Groups::RandomRandom),
        seeded(2, Request { traces: Some(80), ..of(Groups::RandomRandom) }),
        Request {
            probe: ProbeRequest { noise: Some(3.0), power_window: None },
            ..of(Groups::FixedFixed)
        },
    ] {
        let report = verdicts(request);
        assert!(report.power.leaks == Some(false) && report.power.max_t > 3.0, "{report:?}");
    }
    assert_eq!(verdicts(of(Groups::FixedFixed)).power.max_t, 0.0);
    assert_eq!(verdicts(Request { traces: Some(10), ..brief(SERIAL) }).power.leaks, None);
}

#[test]
fn no_countermeasure_stops_every_leak() {
    let blinded =
        |secret, base, words| Request { blinding: blinding(secret, base), ..brief(words) };
    // A dropped product leaves P as it was, which makes the next one alike.
    let always = verdicts(brief("serial always_multiply=yes"));
    assert_eq!((always.reader, always.bits_recovered), ("matching", 256));
    let all = verdicts(blinded(true, true, "serial always_multiply=yes"));
    assert_eq!((all.reader, all.shows_secret), ("template", Some(true)));
    let base = verdicts(Request { traces: None, ..blinded(false, true, SERIAL) });
    assert_eq!((base.bits_recovered, base.power.leaks), (64, Some(false)));
    let exponent = verdicts(blinded(true, false, SERIAL));
    assert_eq!([exponent.bits, exponent.bits_recovered], [128; 2]);
}

#[test]
fn the_rings_window_hides_the_exponent_from_neither_reader() {
    let readers = verdicts(brief("dsp window=4")).readers;
    let scores = [readers[0].bits_recovered, readers[1].bits_recovered];
    assert!(matches!(scores, [172..=256, 256]), "{readers:?}");
}

#[test]
fn the_rings_time_depends_on_the_exponent_without_a_window() {
    let [one, four] = ["dsp bits=64 window=1", "dsp bits=64 window=4"].map(brief).map(verdicts);
    assert!(
        !one.time.constant_time && one.bits_recovered == 64 && one.read_from_lengths,
        "{one:?}"
    );
    assert!(four.time.constant_time && four.bits == 64 && !four.read_from_lengths, "{four:?}");
}

#[test]
fn every_other_design_gets_its_verdicts() {
    for (words, window, bits, is_constant) in [
        ("carry-save bits=48", 1, 48, true),
        ("carry-save bits=48 redundant=yes", 1, 48, true),
        ("systolic bits=31", 1, 32, true),
        ("systolic bits=31 radix=4 window=3", 1, 32, false),
        ("accelerator bits=48", 1, 48, true),
        ("serial bits=48 units=1", 10, 48, true),
    ] {
        let report = verdicts(Request {
            probe: ProbeRequest { power_window: Some(window), noise: None },
            ..brief(words)
        });
        assert_eq!((report.bits, report.time.constant_time), (bits, is_constant), "{words}");
        assert!(words.contains("window") || report.bits_recovered == bits, "{report:?}");
    }
}

#[test]
fn a_curve_gets_its_verdicts_over_every_bit_of_the_scalar() {
    let folder = TempDir::new().unwrap();
    let curve = written(
        &folder,
        "toy.toml",
        "p = 100003\na = -3\nb = 38\ngx = 1\ngy = 6\nn = 100109\nh = 1",
    );
    for (words, is_blinded, bits) in [
        ("ecc algorithm=lim-lee", false, 17),
        ("ecc algorithm=ladder", false, 17),
        ("ecc algorithm=ladder", true, 81),
    ] {
        let blinding = blinding(is_blinded, is_blinded);
        let mut request = Request { blinding, ..brief(words) };
        request.test.core.design.curve = Some(curve.display().to_string());
        assert_eq!(verdicts(request).bits, bits, "{words}");
    }
}

#[test]
fn a_half_of_crt_shows_its_own_exponent() {
    let [whole, half] =
        [false, true].map(|crt| verdicts(Request { crt, ..brief("serial bits=128 s=16") }));
    assert_eq!([half.modulus_bits, half.bits, half.bits_recovered], [128, 64, 64]);
    assert!(half.time.most_cycles * 5 < whole.time.most_cycles);
    assert!(execute(&Request { crt: true, ..brief("ecc") }, &mut ()).is_err());
}
