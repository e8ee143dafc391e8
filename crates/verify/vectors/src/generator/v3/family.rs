//! What generator 3 needs to know of a kind of case.

use cryptosim_carries::{Aim, Work};
use cryptosim_ops::{Field, Op, Values};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::generator::corner::{Bar, Corner};
use crate::generator::sequence::Progress;
use crate::generator::tag::{DIRECTED, GIVEN, OUT_OF_DOMAIN, RANDOM};
use crate::generator::v2::{PATTERNED, Style, UNIFORM};
use crate::{Error, Parameters};

/// A case is its operands, with the modulus if there is one. It may be one that the parameters do not
/// allow, and is then dropped.
pub(super) trait Family: Send + Sync {
    /// The directed cases of the stage `number`, or `None` after the last. The cheapest come first.
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error>;

    /// A case in the usual domain.
    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error>;

    /// The first case of a set.
    fn ordinary(&self, random: &mut Random) -> Result<Values, Error> {
        self.draw(Style::Uniform, random)
    }

    /// The corners that the vector with these `values` reaches.
    fn reached(&self, values: &Values) -> Vec<&'static str>;

    /// Each of its corners, and why the parameters rule it out.
    fn corners(&self) -> Vec<(&'static str, Bar)>;
}

/// A row of the table of corners of the family `F`.
pub(super) type Row<F> = Corner<Op, F, fn(&F, &Values) -> bool>;

fn rows<F>(table: &'static [Row<F>], op: Op) -> impl Iterator<Item = &'static Row<F>> {
    table.iter().filter(move |corner| corner.ops.contains(&op))
}

pub(super) fn names<F>(table: &'static [Row<F>], op: Op) -> Vec<&'static str> {
    rows(table, op).map(|corner| corner.name).collect()
}

pub(super) fn reached<F>(
    table: &'static [Row<F>],
    op: Op,
    family: &F,
    values: &Values,
) -> Vec<&'static str> {
    rows(table, op).filter(|corner| (corner.is_seen)(family, values)).map(|it| it.name).collect()
}

pub(super) fn barred<F>(table: &'static [Row<F>], op: Op, family: &F) -> Vec<(&'static str, Bar)> {
    rows(table, op).map(|corner| (corner.name, (corner.bar)(family))).collect()
}

/// The tags that every family has.
pub(super) fn origins() -> Vec<&'static str> {
    vec![DIRECTED, RANDOM, GIVEN, PATTERNED, UNIFORM, OUT_OF_DOMAIN]
}

/// Whether `test` holds for any of those `fields` that `values` have.
pub(super) fn any(values: &Values, fields: &[Field], test: impl Fn(&BigUint) -> bool) -> bool {
    fields.iter().filter_map(|field| values.get(field)).any(test)
}

/// The products modulo `modulus` of a core with these `parameters`.
pub(super) fn products(parameters: &Parameters, modulus: Option<BigUint>) -> Aim {
    let &Parameters { bits, word_bits, r_bits, seed, .. } = parameters;
    Aim { work: Work::Modmul, squares_only: false, bits, word_bits, r_bits, modulus, seed }
}

/// A number below `bound`, whose patterned words are those of `aim`.
pub(super) fn below(aim: &Aim, bound: &BigUint, style: Style, random: &mut Random) -> BigUint {
    match style {
        Style::Patterned => aim.patterned_below(bound, random),
        Style::Uniform => random.below(bound),
    }
}
