//! A recipe, and a list of them.

use std::sync::Arc;

use cryptosim_reference::random::Random;

use super::draw::Draw;
use crate::generator::v1::{Aim, Modulus, Operands, Sketch};

/// Most draws succeed at even odds or better, so this many fail only where the state is out of reach.
pub(super) const ATTEMPTS: usize = 48;

type Make = dyn Fn(&mut Draw<'_>) -> Option<Sketch> + Send + Sync;

/// One way to draw a case of a certain shape.
pub(crate) struct Recipe {
    pub(super) modulus: Arc<Modulus>,
    pub(super) make: Box<Make>,
}

impl Recipe {
    /// A case of this shape, if the target's sizes allow one.
    pub(crate) fn draw(&self, aim: &Aim, random: &mut Random) -> Option<Sketch> {
        let mut draw = Draw { aim, modulus: &self.modulus, random };
        (0..ATTEMPTS).find_map(|_| (self.make)(&mut draw))
    }
}

#[derive(Default)]
pub(super) struct Recipes(pub(super) Vec<Recipe>);

impl Recipes {
    pub(super) fn add(
        &mut self,
        modulus: &Arc<Modulus>,
        make: impl Fn(&mut Draw<'_>) -> Option<Operands> + Send + Sync + 'static,
    ) {
        let make = move |draw: &mut Draw<'_>| {
            Some(Sketch::new(draw.modulus, make(draw).filter(|operands| draw.accepts(operands))?))
        };
        self.0.push(Recipe { modulus: modulus.clone(), make: Box::new(make) });
    }
}
