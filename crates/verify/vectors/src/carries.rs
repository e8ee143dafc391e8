//! The word-level models that suit an operation, and the events that its vectors cause in them.
//!
//! A composite operation is watched in the squares that every method starts with: of the base, of
//! its residues modulo a key's primes, or of a point's coordinates. A core may square those plain or
//! in Montgomery form, so each form is a *view* with models of its own.

use cryptosim_carries::{Aim, Case, Coverage, Events, Models, Work};
use cryptosim_ops::{Field, PointFields, Values};
use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use crate::Parameters;
use crate::generator::V2Op;

/// The views of one operation.
pub struct Carries {
    /// `None` if no model watches the operation.
    op: Option<V2Op>,
    /// Montgomery form first, where there are two.
    pub views: Vec<Models>,
}

impl Carries {
    /// For the vectors of `parameters`. With private keys, they watch the key of the `sample`.
    pub fn new(parameters: &Parameters, sample: &Values) -> Self {
        let &Parameters { op, bits, word_bits, r_bits, seed, .. } = parameters;
        let modulus = parameters.modulus.clone().map(|it| it.0);
        let whole = |work| {
            let modulus = modulus.clone();
            Aim { work, squares_only: false, bits, word_bits, r_bits, modulus, seed }
        };
        let squares = |work| Aim { squares_only: true, ..whole(work) };
        // Both halves run on one design, so p carries the events of one form, and q the other's.
        let half = |work, prime| {
            let r_bits = usize::try_from(sample.get(&Field::HalfRBits)?).ok()?;
            let prime: &BigUint = sample.get(&prime)?;
            let bits = bits.div_ceil(2).max(prime.bits() as usize);
            let aim = Aim { bits, r_bits, modulus: Some(prime.clone()), ..squares(work) };
            (bits <= r_bits && prime.bits() > 1).then_some(aim)
        };
        let Some(op) = V2Op::of(op) else { return Self { op: None, views: Vec::new() } };
        let mut aims = match op {
            V2Op::Montmul => vec![whole(Work::Montmul)],
            V2Op::Modmul => vec![whole(Work::Modmul)],
            V2Op::Reduce => vec![whole(Work::Reduce)],
            V2Op::Modinv => vec![whole(Work::Modinv)],
            V2Op::Modexp | V2Op::ScalarMult | V2Op::PointAdd | V2Op::PointDouble => {
                vec![squares(Work::Montmul), squares(Work::Modmul)]
            }
            V2Op::RsaCrt => half(Work::Montmul, Field::P)
                .into_iter()
                .chain(half(Work::Modmul, Field::Q))
                .collect(),
            V2Op::X25519 => vec![squares(Work::Modmul)],
            V2Op::Modadd | V2Op::Modsub => Vec::new(),
        };
        aims.retain(|aim| {
            aim.work != Work::Montmul || aim.modulus.as_ref().is_none_or(|n| n.bit(0))
        });
        Self { op: Some(op), views: aims.into_iter().map(Models::new).collect() }
    }

    /// The views of generator 3 beside these: other algorithms, and other words.
    pub fn further(&self) -> Self {
        let whole = self.views.first().filter(|it| !it.aim().squares_only);
        Self { op: self.op, views: whole.map(|it| Models::further(it.aim())).unwrap_or_default() }
    }

    /// What sets the view of `models` apart from the first, after the name of an algorithm or event.
    pub fn label(&self, models: &Models) -> String {
        let &Aim { work, squares_only, word_bits, .. } = models.aim();
        match self.views.first() {
            _ if squares_only && work == Work::Montmul => ", in Montgomery form".to_owned(),
            Some(first) if first.aim().word_bits != word_bits => {
                format!(", in {word_bits}-bit words")
            }
            _ => String::new(),
        }
    }

    /// For each view, the events that the vector with these `values` causes.
    pub fn observe(&self, values: &Values) -> Vec<Events> {
        let in_view = |models: &Models| {
            let mut events = Events::default();
            for case in self.cases(models.aim(), values).unwrap_or_default() {
                events.extend(&models.observe(&case));
            }
            events
        };
        self.views.iter().map(in_view).collect()
    }

    /// The computations of a vector that the models of `aim` watch.
    fn cases(&self, aim: &Aim, values: &Values) -> Option<Vec<Case>> {
        let get = |field| values.get(&field);
        let n = aim.modulus.as_ref().or(get(Field::Modulus))?;
        let coordinates = |point: PointFields| {
            let is_finite = !get(point.infinity)?.bit(0);
            is_finite.then_some(vec![get(point.x)? % n, get(point.y)? % n])
        };
        let squared = match self.op? {
            V2Op::Montmul | V2Op::Modmul | V2Op::Reduce | V2Op::Modinv => {
                let b = get(Field::B).cloned().unwrap_or(1u32.into());
                return Some(vec![Case { modulus: n.clone(), a: get(Field::A)?.clone(), b }]);
            }
            V2Op::Modadd | V2Op::Modsub => return None,
            V2Op::Modexp => {
                (get(Field::Exponent)?.bits() > 1).then_some(vec![get(Field::Base)? % n])?
            }
            V2Op::RsaCrt => {
                let is_of_key = [Field::P, Field::Q].iter().any(|&prime| get(prime) == Some(n));
                is_of_key.then_some(vec![get(Field::Base)? % n])?
            }
            V2Op::ScalarMult if get(Field::Scalar)?.bits() < 2 => return None,
            V2Op::ScalarMult | V2Op::PointDouble => coordinates(PointFields::FIRST)?,
            V2Op::PointAdd => {
                let (p, q) = (coordinates(PointFields::FIRST)?, coordinates(PointFields::SECOND)?);
                let differences = p.iter().zip(&q).map(|(p, q)| (q + n - p) % n).collect();
                [differences, p, q].concat()
            }
            // The ladder's first step squares u + 1 and u − 1.
            V2Op::X25519 => {
                let u = get(Field::U)? & ones(255);
                vec![(&u + 1u32) % n, (u + n - 1u32) % n]
            }
        };
        let square = |plain: BigUint| {
            let a = if aim.work == Work::Montmul { (plain << aim.r_bits) % n } else { plain };
            Case { modulus: n.clone(), b: a.clone(), a }
        };
        Some(squared.into_iter().map(square).collect())
    }

    /// The table for vectors that cause `events` between them.
    pub(crate) fn coverage(&self, events: &[Events]) -> Vec<Coverage> {
        let none = Events::default();
        let rows = |(view, models): (usize, &Models)| {
            let rows = models.coverage(events.get(view).unwrap_or(&none)).into_iter();
            let label = self.label(models);
            rows.map(move |row| Coverage { algorithm: row.algorithm + &label, ..row })
        };
        self.views.iter().enumerate().flat_map(rows).collect()
    }
}
