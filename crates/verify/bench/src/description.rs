//! How a core is driven, in words.

use crate::core_file::{Bus, BusKind, CoreFile, Handshake, named};
use crate::{Bench, Intake, Pace, Style};

impl Bench {
    /// Each topic, with what was given or guessed for it.
    pub fn description(&self) -> Vec<(&'static str, String)> {
        let CoreFile { clock, reset, inputs, outputs, memory, .. } = &self.file;
        let reset = named(reset).map(|pin| match pin.strip_prefix(['!', '~']) {
            Some(pin) => format!("{pin}, active low"),
            None => format!("{pin}, active high"),
        });
        let inputs = inputs.iter().map(|(pin, value)| format!("{pin} = {value}"));
        let outputs =
            outputs.keys().zip(outputs.values()).map(|(pin, &field)| match outputs.len() {
                1 if !field.is_flag() => format!("{pin} = {}", self.output()),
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
            ("clock", named(clock).unwrap_or("none").to_owned()),
            ("reset", reset.unwrap_or("none".to_owned())),
            ("inputs", listed(inputs)),
            ("outputs", listed(outputs)),
            ("bus", bus(&self.file.bus)),
            ("memories", listed(memories)),
            ("errors", listed(self.file.error_pins().map(str::to_owned))),
        ];
        rows.into_iter().filter(|(_, text)| !text.is_empty()).collect()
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
    match bus.kind {
        Some(BusKind::Axi4Lite) => "AXI4-Lite".to_owned(),
        Some(BusKind::Plain) | None => {
            listed(bus.pins().into_iter().filter_map(named).map(str::to_owned))
        }
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
