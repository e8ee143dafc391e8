//! The cases of another set, which a family turns into its own.

use std::sync::Arc;

use cryptosim_ops::Values;
use cryptosim_reference::random::Random;

use crate::generator::sequence::{Progress, Sequence};
use crate::generator::tag::DIRECTED;
use crate::generator::v2::Style;
use crate::{Error, Generator, Parameters};

pub(super) struct Borrowed {
    /// They have no filter and no cases of the user's.
    pub(super) parameters: Parameters,
    drawn: Box<dyn Sequence>,
}

fn sequence(
    parameters: &Parameters,
    end: u64,
    progress: &mut dyn FnMut(Progress),
) -> Result<Box<dyn Sequence>, Error> {
    let target = Arc::new(parameters.target(Generator::V3.scheduler())?);
    Generator::V3.sequence(parameters, target, end, progress)
}

impl Borrowed {
    pub(super) fn new(parameters: Parameters) -> Result<Self, Error> {
        let parameters = Parameters {
            cases: None,
            include: Vec::new(),
            exclude: Vec::new(),
            hash: None,
            nonce: None,
            ..parameters
        };
        let drawn = Parameters { exclude: vec![DIRECTED.to_owned()], ..parameters.clone() };
        Ok(Self { drawn: sequence(&drawn, u64::MAX, &mut drop)?, parameters })
    }

    /// The values of its first vectors, which add most.
    pub(super) fn best(
        &self,
        count: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Values>, Error> {
        let all = sequence(&self.parameters, count, progress)?;
        (0..all.directed_count().unwrap_or(count).min(count))
            .map(|index| Ok(all.get(index)?.values))
            .collect()
    }

    /// Those of all its directed vectors.
    pub(super) fn directed(
        &self,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Values>, Error> {
        self.best(u64::MAX, progress)
    }

    /// Those of a drawn one.
    pub(super) fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        let index = random.word() >> 1 << 1 | u64::from(style == Style::Uniform);
        Ok(self.drawn.get(index)?.values)
    }
}
