//! Elliptic-curve keys as SEC 1 encodes them, on a named curve or with the curve spelt out.

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use num_bigint::BigUint;

use super::error::{KeyError, damaged};
use crate::curve::{Curve, LONGEST_FIELD, Point, Search};

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");

const UNNAMED: &str = "the key's curve";

/// The better known curves that are not built in, so that a refusal can name them.
const OTHER_CURVES: [(&str, &str); 7] = [
    ("1.2.156.10197.1.301", "SM2"),
    ("1.3.132.0.9", "secp160k1"),
    ("1.3.132.0.30", "secp160r2"),
    ("1.3.132.0.31", "secp192k1"),
    ("1.3.132.0.32", "secp224k1"),
    ("1.3.36.3.3.2.8.1.1.3", "brainpoolP192r1"),
    ("1.3.36.3.3.2.8.1.1.9", "brainpoolP320r1"),
];

/// A key whose public point is on its curve, and is its private scalar times G.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EcKey {
    /// A built-in one, or the one that the file spells out.
    pub curve: Curve,
    /// Computed from the scalar if the file leaves it out.
    pub public: Point,
    /// The scalar, unless the file is a public key or a certificate.
    pub private: Option<BigUint>,
}

/// The key of a public-key info.
pub(super) fn public(parameters: Option<AnyRef<'_>>, encoded: &[u8]) -> Result<EcKey, KeyError> {
    let curve = curve(parameters, UNNAMED)?;
    Ok(EcKey { public: point(&curve, encoded)?, curve, private: None })
}

/// An `ECPrivateKey`. PKCS #8 gives the `parameters` outside it.
pub(super) fn private(parameters: Option<AnyRef<'_>>, der: &[u8]) -> Result<EcKey, KeyError> {
    let fields = Vec::<AnyRef<'_>>::from_der(der).map_err(damaged)?;
    let tagged = |number: u32| {
        let is_it = |field: &&AnyRef<'_>| {
            field.tag().is_context_specific() && field.tag().number().value() == number
        };
        fields.iter().find(is_it).map(|field| field.value())
    };
    let own = tagged(0).map(AnyRef::from_der).transpose().map_err(damaged)?;
    let curve = curve(own.or(parameters), UNNAMED)?;
    let scalar = BigUint::from_bytes_be(fields.get(1).map_or(&[], |field| field.value()));
    if scalar.bits() == 0 || scalar >= *curve.order() {
        return Err(KeyError::Inconsistent("its scalar is not between 1 and n - 1"));
    }
    let public = curve.multiply(&scalar, curve.generator());
    let stored = tagged(1).map(BitStringRef::from_der).transpose().map_err(damaged)?;
    if stored
        .map(|bits| point(&curve, bits.raw_bytes()))
        .transpose()?
        .is_some_and(|it| it != public)
    {
        return Err(KeyError::Inconsistent("its public point is not its scalar times G"));
    }
    Ok(EcKey { curve, public, private: Some(scalar) })
}

/// A file's `ECParameters`.
pub(super) fn parameters(der: &[u8], name: &str) -> Result<Curve, KeyError> {
    curve(Some(AnyRef::from_der_partial(der).map_err(damaged)?.0), name)
}

fn curve(parameters: Option<AnyRef<'_>>, name: &str) -> Result<Curve, KeyError> {
    let parameters = parameters.ok_or_else(|| damaged("it names no curve"))?;
    if parameters.tag() == Tag::ObjectIdentifier {
        let oid = parameters.decode_as::<ObjectIdentifier>().map_err(damaged)?.to_string();
        let known = OTHER_CURVES.iter().find(|known| known.0 == oid);
        let name = known.map_or(oid.clone(), |known| format!("{} ({oid})", known.1));
        return Curve::named(&oid).ok_or(KeyError::UnknownCurve(name));
    }
    let malformed = || damaged("its curve parameters are malformed");
    let [_version, field, coefficients, base, order, ref rest @ ..] = sequence(parameters)?[..]
    else {
        return Err(malformed());
    };
    let ([kind, p], [a, b, ..]) = (&sequence(field)?[..], &sequence(coefficients)?[..]) else {
        return Err(malformed());
    };
    if kind.decode_as() != Ok(PRIME_FIELD) {
        return Err(KeyError::OtherAlgorithm("a curve over GF(2^m)".into()));
    }
    let [p, a, b, order] = [p, a, b, &order].map(|field| BigUint::from_bytes_be(field.value()));
    if p.bits() as usize > LONGEST_FIELD || !crate::prime::is_prime(&p) || order.bits() == 0 {
        return Err(KeyError::Curve(format!(
            "p is not a prime of up to {LONGEST_FIELD} bits, or n is zero"
        )));
    }
    // Where h is left out, Hasse's bound gives it.
    let hasse = || ((&p * 4u32).sqrt() + &p + 1u32) / &order;
    let cofactor = rest.first().map_or_else(hasse, |field| BigUint::from_bytes_be(field.value()));
    let mut numbers = [p, a, b, BigUint::ZERO, BigUint::ZERO, order, cofactor];
    if let Point::Affine(x, y) = point(&Curve::unchecked("", numbers.clone()), base.value())? {
        (numbers[3], numbers[4]) = (x, y);
    }
    match Curve::built_in().find(|known| known.parameters() == numbers) {
        Some(known) => Ok(known.clone()),
        None => Curve::new(name, numbers).map_err(|cause| KeyError::Curve(cause.to_string())),
    }
}

fn sequence(field: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, KeyError> {
    field.decode_as().map_err(damaged)
}

/// A compressed, uncompressed or hybrid point.
fn point(curve: &Curve, encoded: &[u8]) -> Result<Point, KeyError> {
    let point = match encoded {
        [form @ (2 | 3), x @ ..] => curve.lift(&BigUint::from_bytes_be(x), *form == 3),
        [4 | 6 | 7, both @ ..] => {
            let (x, y) = both.split_at(both.len() / 2);
            Some(Point::Affine(BigUint::from_bytes_be(x), BigUint::from_bytes_be(y)))
        }
        _ => None,
    };
    point
        .filter(|point| curve.contains(point))
        .ok_or(KeyError::Inconsistent("its point is not on its curve"))
}
