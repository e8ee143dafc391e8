//! The vectors after the directed ones: patterned and uniform in turn, as far as the filter allows.

use std::ops::Range;

use cryptosim_ops::Field;
use cryptosim_reference::random::Random;

use super::marker::Marker;
use super::tags::Source;
use super::{Draft, Drawing, Style, recipes};
use crate::evaluate::work_out_all;
use crate::generator::sequence::too_few;
use crate::{Error, Vector};

/// Draws of each kind for one index, before the next kind is tried.
const DRAWS: usize = 8;

pub(super) struct Filling<'a> {
    marker: &'a Marker,
    drawing: Drawing<'a>,
    style: Style,
}

impl<'a> Filling<'a> {
    /// For the vector that is `place` places after the directed ones.
    pub(super) fn new(marker: &'a Marker, place: u64) -> Self {
        let (scope, style) = (&marker.scope, Style::at(place, &marker.filter));
        let random = Random::new(scope.seed, "fill", place);
        Self { marker, drawing: Drawing { scope, random }, style }
    }

    fn draw(&mut self) -> Draft {
        let modulus = self.drawing.modulus(self.style);
        self.drawing.case(&modulus, self.style)
    }

    /// A new case that passes the filter, if a few draws show one.
    pub(super) fn fresh(&mut self) -> Result<Option<Vector>, Error> {
        for _ in 0..DRAWS {
            if let Some(vector) = self.marker.passing(self.draw(), Source::Drawn(self.style))? {
                return Ok(Some(vector));
            }
        }
        Ok(None)
    }

    /// Those of `places` whose first draw passes the filter, worked out side by side.
    pub(super) fn in_lanes(
        marker: &Marker,
        places: Range<u64>,
    ) -> Result<Vec<(u64, Vector)>, Error> {
        let first_draw = |place| {
            let mut filling = Filling::new(marker, place);
            Some((place, filling.style, marker.scope.settle(filling.draw())?))
        };
        let drawn: Vec<_> = places.filter_map(first_draw).collect();
        let Some((.., first)) = drawn.first() else { return Ok(Vec::new()) };
        // Only a key changes the target, and all drawn cases share theirs.
        let (scope, target) = (&marker.scope, marker.scope.target_of(&first.modulus));
        let cases = drawn.iter().map(|(.., draft)| scope.case(draft)).collect();
        let vectors = work_out_all(scope.op.op(), target, cases)?;
        let tagged = drawn.iter().zip(vectors).map(|((place, style, draft), vector)| {
            (*place, marker.tagged(vector, draft, Source::Drawn(*style)))
        });
        Ok(tagged.filter(|(_, vector)| marker.filter.passes(vector)).collect())
    }

    /// A new case, where there is no directed one to fall back on.
    pub(super) fn insist(&mut self) -> Result<Vector, Error> {
        for _ in 0..128 {
            if let Some(vector) = self.fresh()? {
                return Ok(vector);
            }
            self.style = Style::Uniform;
        }
        Err(too_few().into())
    }

    /// A case like `original`, for a filter that wants what new ones seldom show. It keeps the
    /// modulus, or all but one operand, such as the base of a fresh scalar; or else the recipe.
    pub(super) fn like(&mut self, original: &Draft) -> Result<Option<Vector>, Error> {
        let scope = &self.marker.scope;
        let operands = &Vec::from_iter(scope.operation.operands())[..];
        let is_same_point =
            |_: &Field, next: &Field| next.is_flag() || matches!(next, Field::Y | Field::Y2);
        // Patterned scalars and short operands would repeat.
        let fresh = self.drawing.case(&original.modulus, Style::Uniform);
        let parts = operands.chunk_by(is_same_point).filter(|part| part.len() < operands.len());
        for part in [operands].into_iter().chain(parts) {
            let mut draft = original.clone();
            draft.operands.extend(part.iter().map(|field| (*field, fresh.operands[field].clone())));
            if let Some(vector) = self.marker.passing(draft, Source::Drawn(Style::Uniform))? {
                return Ok(Some(vector));
            }
        }
        for recipe in original.recipe.iter().cycle().take(DRAWS) {
            for draft in recipes::follow(scope, recipe, &mut self.drawing.random) {
                if let Some(vector) = self.marker.passing(draft, Source::Recipe)? {
                    return Ok(Some(vector));
                }
            }
        }
        Ok(None)
    }
}
