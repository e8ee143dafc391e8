//! What the experiments share: the figures that they fill in.

use std::collections::HashMap;

use cryptosim_catalog::{Arch, Choice, Mode};

use crate::Error;

/// Our figures by the ids of the papers', each with the mode of its run.
#[derive(Default)]
pub(super) struct Figures(pub(super) HashMap<String, (f64, Option<Mode>)>);

impl Figures {
    /// Adds those that have a value, each as `prefix.name`.
    pub(super) fn add<'a>(
        &mut self,
        prefix: &str,
        mode: Option<Mode>,
        figures: impl IntoIterator<Item = (&'a str, Option<f64>)>,
    ) {
        let entry =
            |(name, value): (&str, Option<f64>)| Some((format!("{prefix}.{name}"), (value?, mode)));
        self.0.extend(figures.into_iter().filter_map(entry));
    }
}

pub(super) type Experiment<'a> = Box<dyn Fn(&mut Figures) -> Result<(), Error> + Send + Sync + 'a>;

/// `arch` with these `settings`, each a name and its value.
pub(super) fn choice(arch: Arch, settings: &[(&str, &str)]) -> Result<Choice, Error> {
    Ok(Choice::parse(arch, settings.iter().copied())?.choice)
}

pub(super) const WORD_SIZES: [usize; 4] = [32, 64, 128, 256];
pub(super) const STEP: Option<Mode> = Some(Mode::Step);
pub(super) const FAST: Option<Mode> = Some(Mode::Fast);
