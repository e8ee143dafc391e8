//! Cores in software, each of which can be given one fault by its name. With none they are right.

use cryptosim::BigUint;
use cryptosim::ecc::{Curve, Point};
use cryptosim::vectors::Field::{Exponent, Modulus, ResultX, Scalar, X, Y};
use cryptosim::vectors::fields::*;
use cryptosim::vectors::{Hash, Vector};
use cryptosim_reference::curve::Search;
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::signature::ed25519::{CURVE as EDWARDS, encode, of_base};
use cryptosim_reference::signature::{Padding, Pss, bytes};

pub(super) struct Core<'a> {
    pub(super) curve: &'a Curve,
    pub(super) fault: &'a str,
}

fn word(value: &BigUint, place: usize) -> u64 {
    value.iter_u32_digits().nth(place).unwrap_or(0).into()
}

/// Whether a carry passes through that word of x + y.
fn passes(x: &BigUint, y: &BigUint, place: usize) -> bool {
    word(x, place) ^ word(y, place) == 0xffff_ffff && word(&(x + y), place) == 0
}

impl Core<'_> {
    fn has(&self, fault: &str) -> bool {
        self.fault == fault
    }

    /// Whether a check lets `condition` through, which it does if the core has the `fault` of lacking it.
    fn passes(&self, condition: bool, fault: &str) -> bool {
        condition || self.has(fault)
    }

    fn in_range(&self, value: &BigUint, name: &str) -> bool {
        let has = |fault: &str| self.fault.strip_prefix(name) == Some(fault);
        let least =
            BigUint::from(u32::from(!has(" may be 0")) + u32::from(has(" must be above 1")));
        let end = self.curve.order() + u32::from(has(" may be n"))
            - u32::from(has(" must be below n − 1"));
        *value >= least && (*value < end || has(" may be above n") && *value != end)
    }

    /// An adder that lacks a special case goes on with a wrong point.
    fn add(&self, p: &Point, q: &Point, place: &str) -> Point {
        let has = |case: &str| self.fault.strip_prefix(place) == Some(case);
        let sum = self.curve.add(p, q);
        let is_lost = has(" cannot add P + P") && p == q && *p != Point::Infinity
            || has(" cannot add P − P") && sum == Point::Infinity && *p != Point::Infinity
            || has(" cannot add infinity") && *p == Point::Infinity;
        if is_lost { self.curve.add(&sum, self.curve.generator()) } else { sum }
    }

    fn key(&self, vector: &Vector) -> Option<Point> {
        let (p, x, y) = (self.curve.p(), &vector[X], &vector[Y]);
        if x.bits() + y.bits() == 0 {
            return self.has("the key may be infinity").then_some(Point::Infinity);
        }
        let key = Point::Affine(x % p, y % p);
        let is_on_curve = self.passes(self.curve.contains(&key), "the key may be off the curve")
            || self.has("the key may be on the twist")
                && self.curve.lift(&(x % p), false).is_none();
        // Row 3 of a square by rows.
        let is_spoilt = self.has("a square of x loses a carry")
            && passes(&(((x & ones(96)) * x) >> 96), &(x * word(x, 3)), 4)
            || self.has("an x of 0 is taken for infinity") && x.bits() == 0;
        (self.passes(x.max(y) < p, "a coordinate may be p or more") && is_on_curve && !is_spoilt)
            .then_some(key)
    }

    fn z(&self, vector: &Vector) -> Option<BigUint> {
        let (n, digest) = (self.curve.order(), &vector[DIGEST]);
        let length = match self.fault {
            "a long digest is reduced, not cut" => 0,
            "a digest is cut after its leading zeros" => digest.bits().next_multiple_of(8),
            _ => 8 * vector.bytes(DIGEST)?.len() as u64,
        };
        let spare = n.bits().saturating_sub(length)
            * u64::from(self.has("a short digest is padded on the right"));
        let z = digest >> length.saturating_sub(n.bits()) << spare;
        let is_refused = self.has("a digest of 0 is refused") && z.bits() == 0
            || self.has("a digest of n is not reduced") && z == *n
            || self.has("a digest of all ones overflows") && (&z + 1u32).bits() > n.bits();
        (!is_refused).then_some(z)
    }

    fn inverse(&self, s: &BigUint) -> BigUint {
        let n = self.curve.order();
        // The first step of the binary method subtracts an odd s from n.
        let is_spoilt = self.has("the inverter loses a borrow")
            && s.bit(0)
            && s < n
            && (1..7).any(|it| word(s, it) == word(n, it) && word(&(n - s), it) != 0);
        s.modinv(n).unwrap_or_default() + u32::from(is_spoilt)
    }

    /// A joint run is slow in affine points, so it is made only where it has the fault.
    fn sum(&self, [u1, u2]: [BigUint; 2], key: &Point) -> Point {
        let base = self.curve.generator();
        if !self.fault.starts_with("the joint") && !self.fault.starts_with("the table") {
            return self.add(
                &self.curve.multiply(&u1, base),
                &self.curve.multiply(&u2, key),
                "the last addition",
            );
        }
        let twice = self.curve.add(base, base);
        let is_wide = self.add(&twice, key, "the table of 2G + Q") == self.curve.add(&twice, key);
        let table =
            [Point::Infinity, base.clone(), key.clone(), self.add(base, key, "the table of G + Q")];
        let step = |sum: Point, bit| {
            let addend = &table[usize::from(u1.bit(bit)) + 2 * usize::from(u2.bit(bit))];
            self.add(
                &self.curve.add(&sum, &sum),
                addend,
                if bit > 0 { "the joint run" } else { "the last bit" },
            )
        };
        (0..self.curve.order().bits()).rev().filter(|_| is_wide).fold(Point::Infinity, step)
    }

    pub(super) fn ecdsa_verify(&self, vector: &Vector) -> bool {
        let (n, r, s) = (self.curve.order(), &vector[R], &vector[S]);
        let accepts = || {
            let are_unchecked = self.has("r and s may both be 0") && r.bits() + s.bits() == 0;
            let is_cut = self.has("a short r or s is refused") && r.min(s).bits() + 32 <= n.bits();
            (are_unchecked || self.in_range(r, "r") && self.in_range(s, "s") && !is_cut)
                .then_some(())?;
            let factors = [&self.z(vector)?, r].map(|it| it * self.inverse(s) % n);
            let x = match self.sum(factors.clone(), &self.key(vector)?) {
                Point::Infinity if self.has("P − P is taken for P + P") => {
                    self.curve.multiply(&(&factors[0] * 2u32), self.curve.generator())
                }
                sum => sum,
            };
            let x = x.coordinates().map(|it| it.0.clone()).unwrap_or_default();
            let difference = if self.has("x is not reduced mod n") { x } else { x % n } ^ (r % n);
            Some((0..17).all(|it| {
                word(&difference, it) == 0 || it == 5 && self.has("word 5 of r is not compared")
            }))
        };
        accepts() == Some(true)
    }

    /// By signed digits of 6 bits, if the fault is in their last addition.
    fn multiply(&self, scalar: &BigUint, point: &Point) -> Point {
        let (n, low) = (self.curve.order(), scalar % 64u32);
        let digit = if low.bits() == 6 { n + low - 64u32 } else { low };
        if self.fault.starts_with("the last window") {
            let [upper, lower] =
                [&((scalar + n - &digit) % n), &digit].map(|it| self.curve.multiply(it, point));
            return self.add(&upper, &lower, "the last window");
        }
        let is_shifted =
            self.has("leading zero words are skipped wrongly") && scalar.bits() + 32 <= n.bits();
        self.curve.multiply(&(scalar << u32::from(is_shifted && scalar.bits() > 8)), point)
    }

    pub(super) fn ecdsa_sign(&self, vector: &Vector) -> bool {
        let (n, d, k) = (self.curve.order(), &vector[Scalar], &vector[NONCE]);
        let sign = || {
            (self.in_range(d, "the key") && self.in_range(k, "the nonce")).then_some(())?;
            let r = self
                .multiply(k, self.curve.generator())
                .coordinates()
                .map(|it| it.0 % n)
                .unwrap_or_default();
            let s = (self.z(vector)? + &r * d) * self.inverse(k) % n;
            self.passes(s.bits() > 0 || r.bits() == 0, "s may be 0").then_some([r, s])
        };
        sign() == vector[VALID].bit(0).then(|| [R, S].map(|it| vector[it].clone()))
    }

    pub(super) fn ecdh(&self, vector: &Vector) -> bool {
        let agree = || {
            self.in_range(&vector[Scalar], "the key").then_some(())?;
            let x = self.multiply(&vector[Scalar], &self.key(vector)?).coordinates()?.0.clone();
            let zeros = (self.curve.p().bits() - x.bits()) / 32
                * 32
                * u64::from(self.has("the shared x loses its leading zeros"));
            Some(x << zeros)
        };
        agree() == vector[VALID].bit(0).then(|| vector[ResultX].clone())
    }

    fn decode(&self, string: &[u8]) -> Option<Point> {
        let (y, is_odd) = (BigUint::from_bytes_le(string) & ones(255), string[31] >= 0x80);
        let point = EDWARDS.lift(&(&y % &EDWARDS.p), is_odd)?;
        let is_small = EDWARDS.multiply(&8u32.into(), &point) == of_base(&BigUint::ZERO);
        let is_signed_rightly =
            self.passes(encode(&point)[31] >> 7 == string[31] >> 7, "an x of 0 may have a sign");
        (self.passes(y < EDWARDS.p, "y may be p or more")
            && is_signed_rightly
            && !(is_small && self.has("points of small order are refused")))
        .then_some(point)
    }

    pub(super) fn ed25519_verify(&self, vector: &Vector) -> bool {
        let [key, message, signature] =
            [PUBLIC_KEY, MESSAGE, SIGNATURE].map(|it| vector.bytes(it).unwrap());
        let (s, order, mut hashed) = (
            BigUint::from_bytes_le(&signature[32..]),
            &EDWARDS.order,
            [&signature[..32], &key, &message].concat(),
        );
        let is_in_range = match self.fault {
            "S may be L" => s <= *order,
            "only the top three bits of S are checked" => s.bits() <= 253,
            _ => self.passes(s < *order, "S may be above L"),
        };
        let is_cut = self.has("padding that spills is lost") && hashed.len() % 128 == 112
            || self.has("a full last block is lost") && hashed.len() % 128 == 0;
        hashed.truncate(hashed.len() - usize::from(is_cut));
        let k = BigUint::from_bytes_le(&Hash::Sha512.digest(&hashed)) % order;
        let points = self.decode(&key).zip(self.decode(&signature[..32]));
        is_in_range
            && points
                .is_some_and(|(a, r)| of_base(&s) == EDWARDS.add(&r, &EDWARDS.multiply(&k, &a)))
    }

    /// The block of a signature that passes the check of its range.
    fn block(&self, vector: &Vector) -> Option<Vec<u8>> {
        let (n, e, signature) = (&vector[Modulus], &vector[Exponent], &vector[SIGNATURE]);
        let e = if self.has("e = 3 is taken for 65537") && e.bits() == 2 {
            &65537u32.into()
        } else {
            e
        };
        self.passes(signature < n, "the signature may be N or more")
            .then(|| bytes(&signature.modpow(e, n), n.bits().div_ceil(8) as usize))
    }

    /// Whether the strings are equal in each byte that is compared. A fault may name one, counted from the end.
    fn compares(&self, found: &[u8], due: &[u8]) -> bool {
        let skipped = self.fault.parse::<usize>().ok();
        found
            .iter()
            .zip(due)
            .rev()
            .enumerate()
            .all(|(place, (found, due))| found == due || Some(place) == skipped)
    }

    pub(super) fn pkcs1_verify(&self, vector: &Vector) -> bool {
        self.block(vector).is_some_and(|block| {
            let due = Padding::pkcs1_block(&vector.bytes(DIGEST).unwrap(), block.len());
            let payload = &due[due.len() - 52..];
            let has_more = self.has("bytes may follow the digest")
                && block.windows(52).any(|it| it == payload)
                && !block.ends_with(payload);
            has_more || self.compares(&block, &due)
        })
    }

    /// It encodes the salt that it finds again, and compares the two blocks.
    pub(super) fn pss_verify(&self, vector: &Vector) -> bool {
        self.block(vector).is_some_and(|block| {
            let (pss, digest) = (
                Pss::new(Hash::Sha256, vector[Modulus].bits() as usize),
                vector.bytes(DIGEST).unwrap(),
            );
            let (masked, seal) = block[..block.len() - 1].split_at(pss.data_bytes);
            let salt = &pss.block(masked, seal)[pss.data_bytes - 32..pss.data_bytes];
            self.compares(&block, &pss.block(&pss.data(salt), &pss.seal(&digest, salt)))
        })
    }
}
