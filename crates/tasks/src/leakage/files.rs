//! The plots and the exported traces.

use std::fs::File;

use cryptosim_leakage::{Npy, Probe, TTest};
use cryptosim_plots::Lines;
use cryptosim_text::require;

use super::Request;
use crate::staging::{StagedFolder, resolved};
use crate::{Privacy, Result};

/// The numbers in an export: 4 GB.
const MOST_EXPORTED: u64 = 1 << 30;

pub(super) struct Files {
    /// Nothing if they go into the export's folder.
    plots: Option<StagedFolder>,
    export: Option<StagedFolder>,
    has_plots: bool,
}

/// Each group's traces on their way into a folder, if the user wants them.
pub(super) struct Export<'a>(Option<(&'a StagedFolder, [Npy<f32, File>; 2])>);

impl Files {
    /// Refuses a folder that cannot be written, before any work is done.
    pub(super) fn create(Request { plots, export, .. }: &Request) -> Result<Self> {
        let both = plots
            .as_deref()
            .zip(export.as_deref())
            .map(|(plots, export)| [plots, export].map(resolved));
        require!(
            both.as_ref().is_none_or(|[plots, export]| plots == export
                || !(plots.starts_with(export) || export.starts_with(plots))),
            Unusable,
            "plots",
            "one of ‹plots› and ‹export› is inside the other; give the same folder, or two apart"
        );
        let is_apart = both.is_none_or(|[plots, export]| plots != export);
        Ok(Self {
            plots: plots
                .as_deref()
                .filter(|_| is_apart)
                .map(StagedFolder::create_empty)
                .transpose()?,
            export: export.as_deref().map(StagedFolder::create_empty).transpose()?,
            has_plots: plots.is_some(),
        })
    }

    /// For so many `traces` of these `cycles`.
    pub(super) fn export(&self, traces: u64, probe: Probe, cycles: u64) -> Result<Export<'_>> {
        let Some(folder) = &self.export else { return Ok(Export(None)) };
        probe.check_fit(cycles, MOST_EXPORTED / traces, "an export of this many takes")?;
        let open = |name, rows| {
            let array = File::create(folder.path().join(name))
                .and_then(|it| Npy::new(it, &[rows, probe.samples(cycles)]));
            array.map_err(|cause| folder.failure(cause))
        };
        Ok(Export(Some((
            folder,
            [open("first.npy", traces.div_ceil(2))?, open("second.npy", traces / 2)?],
        ))))
    }

    /// Draws the `charts`, each with its name, if the user wants them.
    pub(super) fn commit(self, charts: impl FnOnce() -> Vec<(&'static str, Lines)>) -> Result<()> {
        if let Some(folder) =
            self.plots.as_ref().or(self.export.as_ref()).filter(|_| self.has_plots)
        {
            charts()
                .iter()
                .try_for_each(|(name, chart)| folder.draw(name, |format| format.render(chart)))?;
        }
        [self.plots, self.export]
            .into_iter()
            .flatten()
            .try_for_each(|it| it.commit_all(Privacy::Public))
    }
}

impl Export<'_> {
    /// The groups take turns.
    pub(super) fn add(&mut self, number: u64, trace: &[f32]) -> Result<()> {
        let Some((folder, arrays)) = &mut self.0 else { return Ok(()) };
        arrays[number as usize % 2]
            .extend(trace.iter().copied())
            .map_err(|cause| folder.failure(cause))
    }

    /// Adds the statistic.
    pub(super) fn finish(self, test: &TTest) -> Result<()> {
        let Some((folder, arrays)) = self.0 else { return Ok(()) };
        let finish = || {
            let mut t =
                Npy::new(File::create(folder.path().join("t.npy"))?, &[test.t.len() as u64])?;
            t.extend(test.t.iter().copied())?;
            t.finish()?;
            arrays.into_iter().try_for_each(Npy::finish)
        };
        finish().map_err(|cause| folder.failure(cause))
    }
}
