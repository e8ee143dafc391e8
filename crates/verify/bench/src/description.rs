//! How a core is driven, in words.

use cryptosim_check::Port;
use cryptosim_ops::form::{Compare, Form};

use crate::core_file::{Bus, Clock, CoreFile, Handshake, named};
use crate::{Bench, Intake, Pace, Style, listed};

impl Bench {
    /// Each topic, with what was given or guessed for it.
    pub fn description(&self) -> Vec<(&'static str, String)> {
        let CoreFile { inputs, matched, outputs, memory, .. } = &self.file;
        let clocks = self.file.clocks().map(|Clock { pin, period }| match period {
            Some(period) => format!("{pin} of {} ns", (period * 1e3).round() / 1e3),
            None => pin.clone(),
        });
        let resets = self.file.resets().map(|pin| match pin.strip_prefix(['!', '~']) {
            Some(pin) => format!("{pin}, active low"),
            None => format!("{pin}, active high"),
        });
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        let inputs = inputs.iter().map(|(pin, value)| format!("{pin} = {value}"));
        let outputs =
            outputs.keys().zip(outputs.values()).map(|(pin, &field)| match outputs.len() {
                1 if self.given.len() == 1 => format!("{pin} = {}", self.outputs()[0]),
                _ => format!("{pin} = {field}"),
            });
        let memories = memory.iter().map(|it| {
            let held = it.holds.iter().map(|(name, base)| format!("{name} at {base}"));
            format!(
                "{} ({})",
                it.address,
                if it.holds.is_empty() { "scratch".into() } else { listed(held) }
            )
        });
        let rows = [
            ("clock", or_none(listed(clocks))),
            ("reset", or_none(Vec::from_iter(resets).join("; "))),
            ("inputs", listed(inputs)),
            ("by pattern", listed(matched.keys())),
            ("outputs", listed(outputs)),
            ("values", self.form()),
            ("bus", bus(&self.file.bus)),
            ("memories", listed(memories)),
            ("errors", listed(self.file.error_pins().map(str::to_owned))),
        ];
        rows.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// How the core's numbers differ from a vector's.
    fn form(&self) -> String {
        let Port { form: form @ Form { bound, montgomery, coordinates, .. }, is_signed, .. } =
            &self.port;
        let clauses = [
            match form.comparison() {
                Compare::Exact => None,
                Compare::Congruent if !is_signed => Some("congruent results".to_owned()),
                Compare::Congruent | Compare::Signed => {
                    Some("congruent results with a sign".to_owned())
                }
                Compare::Centred => Some("centred results".to_owned()),
            },
            bound.as_ref().map(|it| format!("a size below {it}")),
            montgomery.map(|it| format!("{} in Montgomery form", format!("{it:?}").to_lowercase())),
            coordinates.map(|it| format!("{it:?} coordinates").replace("Projective", "projective")),
            self.only_coordinate().map(|it| format!("{it} alone")),
        ];
        listed(clauses.into_iter().flatten())
    }

    /// The handshake, once the `pace` is known.
    pub fn protocol(&self, pace: &Pace) -> String {
        let Handshake { start, in_ready, idle, done, out_ready, read_after, .. } =
            &self.file.handshake;
        if !self.file.recipe.is_empty() {
            return format!("a recipe of {} steps", self.file.recipe.len());
        }
        if let Style::Pipeline { has_start, interval: stated, .. } = self.style {
            let Pace { latency, interval, .. } = pace;
            if !self.has_clock() && *latency > 0 {
                return format!("none; the outputs are read after {} ns", 10 * interval);
            }
            if !has_start && stated.is_none() && *interval > 1 {
                return format!(
                    "none; a latency of {latency}, with the inputs held. It is no pipeline, as vectors on successive clocks disturb each other"
                );
            }
            let pins = [("with", start), ("and check", done)]
                .map(|(verb, key)| named(key).map(|pin| format!("{verb} {pin}")));
            let timing = [
                format!("a latency of {latency}"),
                format!("an interval of {interval} between vectors"),
            ];
            return listed(timing.into_iter().chain(pins.into_iter().flatten()));
        }
        let start = named(start).map(|pin| match named(in_ready) {
            _ if pace.hold => format!("hold {pin}"),
            Some(ready) => format!("hold {pin} until {ready}"),
            None => format!("pulse {pin}"),
        });
        let steps = [
            named(done).filter(|_| pace.rests > 0).map(|pin| format!("wait for {pin}")),
            named(idle).map(|pin| format!("wait for {pin}")),
            start,
            named(done).map(|pin| format!("wait for {pin}")),
            read_after.map(|clocks| format!("read {clocks} later")),
            named(out_ready).map(|pin| format!("take it with {pin}")),
        ];
        let caveat = match self.style {
            Style::Handshake { intake: Intake::Valid, .. } if pace.overlaps => {
                "; it takes a vector on every clock"
            }
            Style::Handshake { intake: Intake::Valid, .. } => {
                "; one vector at a time, as it does not answer all that come on successive clocks"
            }
            _ => "",
        };
        listed(steps.into_iter().flatten()) + caveat
    }
}

fn bus(bus: &Bus) -> String {
    let standard = bus.kind.and_then(|it| it.standard()).map(|it| it.name);
    listed(standard.into_iter().chain(bus.pins().filter_map(named)))
}
