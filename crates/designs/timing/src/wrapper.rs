//! Blocks on a bus: their cores, and the wrapper around them.

use crate::row::Row;
use crate::{Basis, Estimate, Resource, Size, Table};

/// The row of a measured block that has its cores. The others are its wrapper's.
const CORES: &str = "Cores";

impl Table {
    /// The rows of `part` that were measured at this very `size`, if there are any.
    pub fn measured(&self, part: &str, size: Size<'_>) -> Option<Estimate> {
        let is_at = |given: Option<u32>, own: usize| given.is_none_or(|it| it as usize == own);
        let is_own = |row: &Row| {
            row.arch.as_deref() == Some(part)
                && is_at(row.bits, size.bits)
                && is_at(row.s, size.word_bits)
                && is_at(row.units, size.units)
                && size
                    .options
                    .iter()
                    .all(|(name, own)| row.option(name).is_none_or(|it| it == own))
        };
        let has_cores = self.rows.iter().any(|row| is_own(row) && row.is_block(CORES));
        has_cores.then(|| self.at_clock(self.estimate_rows(size, is_own)))
    }

    /// The `cores` with the wrapper that the rows of `part` give at `size`. Nobody has placed the two together.
    pub fn wrapped(&self, mut cores: Estimate, part: &'static str, size: Size<'_>) -> Estimate {
        if cores.blocks.is_empty() {
            return cores;
        }
        let mut wrapper = self
            .estimate_rows(size, |row| row.arch.as_deref() == Some(part) && !row.is_block(CORES));
        cores.omitted.extend(wrapper.blocks.is_empty().then_some(part));
        wrapper
            .blocks
            .iter_mut()
            .for_each(|it| it.name = format!("Wrapper's {}", it.name.to_lowercase()));
        cores.blocks.extend(wrapper.blocks);
        for figure in
            cores.blocks.iter_mut().flat_map(|it| it.t_ck_ns.iter_mut().chain(&mut it.area))
        {
            if figure.basis == Basis::Synthesised {
                figure.basis = Basis::Interpolated;
            }
        }
        self.unless_omitted(cores)
    }
}

impl Estimate {
    /// This many `copies`, side by side.
    pub fn times(mut self, copies: usize) -> Self {
        for block in &mut self.blocks {
            if let Some(area) = &mut block.area {
                area.value *= copies as f64;
            }
            block.resources = Resource::gather(|kind| {
                kind.of(block.resources).map(|it| it.saturating_mul(copies as u64))
            });
        }
        self
    }
}
