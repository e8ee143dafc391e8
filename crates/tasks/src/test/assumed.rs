//! What the probes found, in words.

use std::time::Duration;

use cryptosim_bench::guess::Sizing;
use cryptosim_bench::{Bench, Pace, listed};
use cryptosim_ops::scheme::{Nonce, Padding};
use cryptosim_text::numbers::{counted, grouped};
use cryptosim_text::refuse;
use cryptosim_trial::FoundRadix;
use cryptosim_vectors::{Parameters, Sizes};

use crate::Result;

/// A shorter run is not worth a forecast.
pub(super) const LONG_RUN: Duration = Duration::from_secs(10);

/// Gives `parameters` the R that was `found`, if vectors can have it, and says what R they have.
pub(super) fn adopt_radix(
    parameters: &mut Parameters,
    found: FoundRadix,
    note: &mut dyn FnMut(&str),
) -> Result<String> {
    let usual = parameters.r_bits;
    let (r_bits, answers) = match found {
        FoundRadix::Fits { r_bits, answers } => (r_bits, answers),
        FoundRadix::Negated { r_bits } => {
            note("each answer is N less the right one; a subtraction may be the wrong way round");
            parameters.r_bits = r_bits;
            return Ok(format!("2^{r_bits}, for which the answers are negated"));
        }
        FoundRadix::Unusual { r_bits } => {
            let (k, word) = (parameters.bits, parameters.word_bits);
            return Err(refuse!(
                Missing,
                "r_bits",
                "the core's answers fit R = 2^{r_bits}, but cores use 2^{k} to 2^{}, or whole {word}-bit words with at most one spare. Its loop may run too long. If it is meant so, give ‹r_bits› {r_bits}",
                k + 4
            )
            .into());
        }
        FoundRadix::None => {
            note("no R fits the core's first answers; check ‹op› and the ports, or give ‹r_bits›");
            return Ok(format!("2^{usual}, as none was found"));
        }
    };
    let modulus = parameters.modulus.as_ref().map(|it| &it.0);
    if (Sizes { r_bits, ..parameters.sizes() }).check(modulus).is_ok() {
        parameters.r_bits = r_bits;
        return Ok(format!("2^{r_bits}, found from {}", counted(answers, "answer")));
    }
    match r_bits {
        0 => note("the core gives plain products, with no factor 1/R; is ‹op› modmul meant?"),
        _ => note(&format!(
            "the core's answers fit R = 2^{r_bits}, which is below the modulus; it may stop early, or ‹bits› may be too large"
        )),
    }
    Ok(format!("2^{usual}, as the core's cannot serve"))
}

/// The rows of a setup. `radix` is the one on R, if the answers depend on that.
pub(super) fn rows(
    bench: &Bench,
    unconnected: &[String],
    pace: &Pace,
    parameters: &Parameters,
    sizing: Sizing,
    radix: Option<String>,
) -> Vec<(&'static str, String)> {
    let Parameters { bits, word_bits, exponent_bits, exclude, .. } = parameters;
    let mut sizes = format!("K = {bits}, {word_bits}-bit words");
    sizes.extend(exponent_bits.map(|bits| format!(", exponents of {bits} bits")));
    sizes.extend(sizing.operand_bits.map(|bits| format!(", operands of {bits} bits")));
    sizes.extend(sizing.signed_bits.map(|bits| format!(", in two's complement of {bits} bits")));
    let signs = sizing
        .has_unused_signs
        .then(|| "the ports are signed, but no operand is negative".to_owned());
    let nonces = match parameters.nonce {
        Some(Nonce::Own) => Some("the core's own; any valid signature is right"),
        Some(Nonce::Rfc6979) => Some("those of RFC 6979"),
        _ => None,
    };
    let rows = [
        ("left open", Some(listed(unconnected)).filter(|pins| !pins.is_empty())),
        ("handshake", Some(bench.protocol(pace))),
        ("time-out", bench.style.can_hang().then(|| format!("{} cycles", grouped(pace.timeout)))),
        ("sizes", Some(sizes)),
        ("signs", signs),
        ("curve", parameters.curve.as_ref().map(|curve| curve.name.clone())),
        ("hash", parameters.hash.map(|it| it.to_string())),
        ("padding", (parameters.padding == Some(Padding::Pss)).then(|| "PSS".to_owned())),
        ("nonces", nonces.map(str::to_owned)),
        ("messages", parameters.message_bytes.map(|it| counted(it, "byte"))),
        ("R", radix),
        ("excluded", Some(exclude.join(", ")).filter(|tags| !tags.is_empty())),
    ];
    let rows = rows.into_iter().filter_map(|(topic, text)| Some((topic, text?)));
    bench.description().into_iter().chain(rows).collect()
}

pub(super) fn roughly(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} minutes", seconds / 60.0),
        _ => format!("{:.0} hours", seconds / 3600.0),
    }
}

/// How long `count` vectors will take, if that is long.
pub(super) fn forecast(vector_time: Duration, count: u64, jobs: usize) -> Option<String> {
    let seconds = vector_time.as_secs_f64() * count as f64 / jobs as f64;
    let time = roughly(seconds);
    (seconds > LONG_RUN.as_secs_f64()).then(|| {
        format!(
            "the {} vectors will take about {time} on {}; ‹count›, or ‹time› with ‹partial›, cuts that, and those that add most run first",
            grouped(count),
            counted(jobs, "core")
        )
    })
}
