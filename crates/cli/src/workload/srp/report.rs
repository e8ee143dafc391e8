//! A log-on for people and for scripts.

use cryptosim_catalog::host::length;
use cryptosim_catalog::papers;
use cryptosim_workloads::srp::{Exchange, Setup, Side, Step, Version};
use serde_json::{Value, json};

use crate::layout::{duration, grouped, hex, percent, table};
use cryptosim_tasks::hardware::Hardware;

const SIDES: [(Side, &str); 3] =
    [(Side::Registration, "registration"), (Side::Client, "client"), (Side::Host, "host")];

pub(super) struct Report {
    pub(super) setup: Setup,
    pub(super) exchange: Exchange,
    pub(super) hardware: Hardware,
}

impl Report {
    fn protocol(&self) -> &'static str {
        if self.setup.version == Version::Three { "SRP-3" } else { "SRP-6a" }
    }

    fn steps(&self, side: Side) -> impl Iterator<Item = &Step> {
        self.exchange.steps.iter().filter(move |step| step.side == side)
    }

    /// At full and at true length.
    fn totals(&self, side: Side) -> [u64; 2] {
        [
            self.steps(side).map(|it| it.cycles).sum(),
            self.steps(side).map(|it| it.short_cycles).sum(),
        ]
    }

    pub(super) fn text(&self) -> String {
        let Setup { design, group, mode, .. } = &self.setup;
        let description = papers::describe(design);
        let verdict = if self.exchange.is_accepted {
            "accepted, and both sides hold the same key"
        } else {
            "REJECTED"
        };
        let heading = format!(
            "{} log-on with an N of {} bits: {verdict}\nOn each side: {}\n{}; {mode} mode",
            self.protocol(),
            length(&group.n),
            description.title,
            description.sizes
        );
        let time = |cycles| self.hardware.time_ns(cycles).map_or("-".to_owned(), duration);
        let row = |label: String, bits: String, [full, short]: [u64; 2]| {
            vec![
                label,
                bits,
                grouped(full),
                time(full),
                grouped(short),
                time(short),
                percent(1.0 - short as f64 / full as f64),
            ]
        };
        let mut rows = vec![
            ["", "exponent", "cycles", "time", "stopping early", "time", "saves"]
                .map(str::to_owned)
                .to_vec(),
        ];
        for (side, name) in SIDES {
            rows.push(row(name.to_owned(), String::new(), self.totals(side)));
            rows.extend(self.steps(side).map(|step| {
                row(
                    format!("  {}", step.name),
                    format!("{} bits", length(step.job.exponent())),
                    [step.cycles, step.short_cycles],
                )
            }));
        }
        let transfers: u64 = self.exchange.steps.iter().map(|step| step.transfer_cycles).sum();
        let mut remarks = "Software time on the host processors is not modelled.".to_owned();
        if transfers > 0 {
            remarks += &format!(
                "\n{transfers} of the cycles are in the dual-port memories; each side loads N and R^2 once."
            );
        }
        [
            heading,
            table("<>>>>>>", &rows),
            remarks,
            table("<<", &crate::hardware::rows(&self.hardware)),
        ]
        .join("\n\n")
    }

    pub(super) fn json(&self) -> Value {
        let Self { setup, exchange, hardware } = self;
        let figures = |[full, short]: [u64; 2]| {
            json!({
                "cycles": full,
                "time_ns": hardware.time_ns(full),
                "short_cycles": short,
                "short_time_ns": hardware.time_ns(short),
            })
        };
        let step = |step: &Step| {
            let mut object = figures([step.cycles, step.short_cycles]);
            object["side"] =
                SIDES.iter().find(|side| side.0 == step.side).map(|side| side.1).into();
            (object["step"], object["transfer_cycles"]) =
                (step.name.into(), step.transfer_cycles.into());
            (object["exponent_bits"], object["true_bits"]) =
                (step.exponent_bits.into(), length(step.job.exponent()).into());
            object
        };
        let totals = SIDES.map(|(side, name)| (name, figures(self.totals(side))));
        json!({
            "workload": "srp",
            "protocol": self.protocol(),
            "arch": setup.design.name(),
            "mode": setup.mode.to_string(),
            "accepted": exchange.is_accepted,
            "modulus": hex(&setup.group.n),
            "a_public": hex(&exchange.publics[0]),
            "b_public": hex(&exchange.publics[1]),
            "steps": exchange.steps.iter().map(step).collect::<Value>(),
            "totals": Value::from_iter(totals),
            "software_time_modelled": false,
            "clock": hardware.clock,
            "area": hardware.area,
        })
    }
}
