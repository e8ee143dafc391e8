//! Each fault of a whole operation is exposed, and the manual says by how many vectors.

use cryptosim::ecc::Curve;
use cryptosim::vectors::{Hash, Op, Padding, Request, Vector};
use rayon::prelude::*;

use super::models::Core;
use crate::shell::manual;

/// Whether a core is right on a vector.
type Trial = fn(&Core<'_>, &Vector) -> bool;

const VERIFIES: Trial = |core, it| it.judge_verdict(core.ecdsa_verify(it)).is_ok();

const OF_VERIFYING: &str = "x is not reduced mod n; the last addition cannot add infinity; the last addition cannot add P + P; \
    the table of G + Q cannot add P + P; the table of G + Q cannot add P − P; the table of 2G + Q cannot add P + P; \
    the joint run cannot add P − P; the joint run cannot add P + P; s must be above 1; s must be below n − 1; \
    a short r or s is refused; a digest of 0 is refused; a digest of n is not reduced; a digest of all ones overflows; \
    a square of x loses a carry; the inverter loses a borrow; r and s may both be 0; r may be 0; r may be n; r may be above n; \
    s may be above n; P − P is taken for P + P; word 5 of r is not compared; the key may be off the curve; \
    the key may be infinity; a coordinate may be p or more";

const OF_SIGNING: &str = "s may be 0; the key may be 0; the key may be n; the key must be above 1; the key must be below n − 1; \
    the nonce may be 0; the nonce may be n; the nonce must be above 1; the nonce must be below n − 1; \
    leading zero words are skipped wrongly; the last window cannot add P + P";

const OF_AGREEING: &str = "the key may be off the curve; the key may be on the twist; an x of 0 is taken for infinity; \
    the shared x loses its leading zeros; the last window cannot add P + P; a square of x loses a carry";

const OF_ED25519: &str = "S may be L; S may be above L; only the top three bits of S are checked; y may be p or more; \
    an x of 0 may have a sign; points of small order are refused; padding that spills is lost; a full last block is lost";

const OF_RSA: &str =
    "the signature may be N or more; bytes may follow the digest; e = 3 is taken for 65537";

/// The manual's row for these `faults`. Those that are numbers each leave one byte uncompared.
fn row(name: &str, curve: &Curve, request: Request, trial: Trial, faults: &str) -> String {
    let vectors = Vec::from_iter(request.vectors().unwrap().map(Result::unwrap));
    let first_failure =
        |fault: &str| vectors.par_iter().position_first(|it| !trial(&Core { curve, fault }, it));
    assert_eq!(first_failure(""), None, "{name} is wrong with no fault");
    let faults = Vec::from_iter(faults.split("; "));
    let is_late =
        |fault: &&&str| first_failure(fault).unwrap_or_else(|| panic!("{name}: {fault}")) >= 40;
    let (bytes, mut late): (Vec<_>, Vec<_>) = faults
        .iter()
        .filter(is_late)
        .map(ToString::to_string)
        .partition(|it| it.parse::<u8>().is_ok());
    let early = faults.len() - late.len() - bytes.len();
    late.extend(
        (!bytes.is_empty()).then(|| format!("one of {} bytes is not compared", bytes.len())),
    );
    format!(
        "| {name} | {} | {early} | {} |\n",
        faults.len(),
        if late.is_empty() { "None".into() } else { late.join("; ") }
    )
}

#[test]
#[ignore = "takes a while"]
fn the_usual_set_exposes_every_planted_fault() {
    let [p192, p256, p521] = ["P-192", "P-256", "P-521"].map(|it| Curve::named(it).unwrap());
    let on = |op, curve| Request::new(op).with_curve(curve);
    let (rsa, bytes) = (
        Request::new(Op::RsaVerify).with_bits(1024),
        Vec::from_iter((0..128).map(|it| it.to_string())),
    );
    let unsalted = [&bytes[..1], &bytes[65..]].concat().join("; ");
    let rows = [
        row("`ecdsa-verify`, P-256", &p256, on(Op::EcdsaVerify, &p256), VERIFIES, OF_VERIFYING),
        row(
            "P-192, SHA-512",
            &p192,
            on(Op::EcdsaVerify, &p192).with_hash(Hash::Sha512),
            VERIFIES,
            "a long digest is reduced, not cut; a digest is cut after its leading zeros; r must be below n − 1",
        ),
        row(
            "P-521, SHA-256",
            &p521,
            on(Op::EcdsaVerify, &p521).with_hash(Hash::Sha256).with_count(100),
            VERIFIES,
            "a short digest is padded on the right; r must be above 1",
        ),
        row(
            "`ecdsa-sign`, P-256",
            &p256,
            on(Op::EcdsaSign, &p256),
            |core, it| core.ecdsa_sign(it),
            OF_SIGNING,
        ),
        row("`ecdh`, P-256", &p256, on(Op::Ecdh, &p256), |core, it| core.ecdh(it), OF_AGREEING),
        row(
            "`ed25519-verify`",
            &p256,
            Request::new(Op::Ed25519Verify),
            |core, it| it.judge_verdict(core.ed25519_verify(it)).is_ok(),
            OF_ED25519,
        ),
        row(
            "`rsa-verify`, 1024 bits",
            &p256,
            rsa.clone(),
            |core, it| it.judge_verdict(core.pkcs1_verify(it)).is_ok(),
            &format!("{OF_RSA}; {}", bytes.join("; ")),
        ),
        row(
            "The same with PSS",
            &p256,
            rsa.with_padding(Padding::Pss),
            |core, it| it.judge_verdict(core.pss_verify(it)).is_ok(),
            &unsalted,
        ),
    ];
    assert!(
        manual("signatures.md").contains(&rows.concat()),
        "the manual has other rows than\n{}",
        rows.concat()
    );
}
