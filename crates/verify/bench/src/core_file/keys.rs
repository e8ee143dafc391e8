//! Which keys of a completed core file go together.

use cryptosim_text::require;

use super::{Action, BusKind, CoreFile, Handshake, named};
use crate::Result;

const MOST_STEPS: usize = 1000;

impl CoreFile {
    /// Whether its core is read a fixed time after its inputs.
    pub(crate) fn is_pipeline(&self) -> bool {
        let Handshake { latency, done, .. } = &self.handshake;
        self.recipe.is_empty() && (latency.is_some() || named(done).is_none())
    }

    /// Refuses a file that lacks its recipe, or has keys that would have no effect.
    pub fn check_keys(&self) -> Result<()> {
        let Handshake { hold, read_after, gap, latency, interval, idle, in_ready, .. } =
            &self.handshake;
        let has_recipe = !self.recipe.is_empty();
        require!(
            self.recipe.len() <= MOST_STEPS,
            OutOfRange,
            "core",
            "a recipe may have {MOST_STEPS} steps"
        );
        require!(
            has_recipe || self.bus.kind.is_none(),
            Missing,
            "core",
            "this core has registers on a bus; give their addresses as a recipe in a core file, which ‹write_core› starts"
        );
        require!(
            self.bus.before_write.iter().all(|it| matches!(it.action, Action::Poll { .. })),
            Unusable,
            "core",
            "`before_write` must be a poll, such as {{ poll = 0x04, mask = 1, equals = 0 }}"
        );
        require!(
            self.bus.kind.is_none_or(|it| it == BusKind::Plain || it == BusKind::Axi4Lite)
                || !self.bus.is_peculiar(),
            Inapplicable,
            "core",
            "`read`, `read_address` and `read_latency` apply only to a plain bus"
        );
        let is_pipeline = self.is_pipeline();
        let is_signalled = !has_recipe && !is_pipeline;
        for (key, is_given, applies) in [
            ("hold", hold.is_some(), is_signalled),
            ("read_after", read_after.is_some(), is_signalled),
            ("idle", named(idle).is_some(), !is_pipeline),
            ("in_ready", named(in_ready).is_some(), !is_pipeline),
            ("gap", gap.is_some(), !is_pipeline),
            ("latency", latency.is_some(), is_pipeline),
            ("interval", interval.is_some(), is_pipeline),
        ] {
            let core = match (has_recipe, is_pipeline) {
                (true, _) => "with a recipe",
                (_, true) => "of fixed latency",
                _ => "that signals `done`",
            };
            require!(
                applies || !is_given,
                Inapplicable,
                "core",
                "`{key}` does not apply to a core {core}"
            );
        }
        Ok(())
    }
}
