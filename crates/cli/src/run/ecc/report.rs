//! A point multiplication for people and for scripts.

use cryptosim_catalog::ecc::host::{self, config};
use cryptosim_catalog::ecc::{Algorithm, Memory, Outcome, Point};
use cryptosim_catalog::papers;
use cryptosim_catalog::spec::Spec;
use serde_json::{Value, json};

use crate::hardware::{Hardware, add_phases, purpose};
use crate::layout::{counted, duration, full, grouped, hex, significant, table};
use crate::options::Multiplication;

pub(super) struct Report {
    pub(super) task: Multiplication,
    pub(super) hardware: Hardware,
    pub(super) outcome: Outcome,
    pub(super) show_private: bool,
}

impl Report {
    fn shows_scalar(&self) -> bool {
        self.show_private || !self.task.is_private
    }

    /// The paper's cycles for the work and the precomputation, if this is its prototype and its job.
    fn published(&self) -> Option<[u64; 2]> {
        let prototype =
            Spec::Ecc { multipliers: 2, memory: Memory::Distributed, algorithm: Algorithm::LimLee };
        let Multiplication { design, curve, scalar, point, .. } = &self.task;
        let is_its_size = [config(design).bits, curve.bits()] == [160; 2]
            && scalar.bits() <= curve.order().bits();
        let is_prototype =
            host::spec(design) == prototype && is_its_size && *point != Point::Infinity;
        let cycles = |id| {
            (papers::figure(id).number() * papers::figure("ecc.clock").number() * 1e3).round()
                as u64
        };
        is_prototype.then(|| ["ecc.multiplication", "ecc.precomputation"].map(cycles))
    }

    pub(super) fn text(&self) -> String {
        let Self { task, outcome, .. } = self;
        let (config, spec) = (config(&task.design), json!(host::spec(&task.design)));
        let (machine, word) =
            (config.units(), |field: &str| spec[field].as_str().unwrap_or_default());
        let heading = format!(
            "Elliptic-curve processor (Laue and Huss)\n\
             {}, {} x 32 bits; {}, {} memory; {}; {} mode; {}\n\
             a multiplication takes {} cycles and an addition {} [calibrated on section 4.2]",
            task.curve.name(),
            config.words(),
            counted(config.multipliers, "multiplier"),
            word("memory"),
            word("algorithm"),
            outcome.mode,
            task.origin,
            grouped(machine.multiply),
            machine.add,
        );
        let row = |label: &str, text: String| vec![label.to_owned(), text];
        let mut values = Vec::from_iter(self.shows_scalar().then(|| row("k", full(&task.scalar))));
        match outcome.result.coordinates() {
            Some((x, y)) => {
                values.extend([row("x", full(x)), row("y", full(y) + "  agrees with num-bigint")])
            }
            None => values.push(row("kP", "infinity  agrees with num-bigint".to_owned())),
        }
        [heading, table("<<", &values), self.cycles(), table("<<", &self.hardware.rows())]
            .join("\n\n")
    }

    fn cycles(&self) -> String {
        let Outcome { cycles, precompute_cycles, ref phases, .. } = self.outcome;
        let row = |label: &str, cycles: u64, remark: &str| {
            let time = self.hardware.time_ns(cycles).map_or(String::new(), duration);
            vec![label.to_owned(), grouped(cycles), time, remark.to_owned()]
        };
        let beside = |ours: u64, index: usize| {
            let (published, figure) = (self.published()?[index], papers::figure("ecc.clock"));
            let remark = format!(
                "{} at {} MHz, {}; estimate: ours is {:+.1}%",
                duration(published as f64 * 1e3 / figure.number()),
                figure.value,
                figure.source,
                100.0 * (ours as f64 / published as f64 - 1.0)
            );
            Some(vec!["published".to_owned(), grouped(published), String::new(), remark])
        };
        let mut rows = vec![["", "cycles", "time"].map(str::to_owned).to_vec()];
        rows.extend(
            phases
                .iter()
                .map(|(phase, cycles)| row(&format!("  {}", phase.name), *cycles, &purpose(phase))),
        );
        let rate = self
            .hardware
            .time_ns(cycles)
            .map(|time| format!("{} operations/s", significant(1e9 / time)));
        rows.push(row("simulated cycles", cycles, &rate.unwrap_or_default()));
        rows.extend(beside(cycles, 0));
        if precompute_cycles > 0 {
            rows.extend([
                Vec::new(),
                row("precomputation", precompute_cycles, "once for each point, before the rest"),
            ]);
            rows.extend(beside(precompute_cycles, 1));
        }
        table("<>><", &rows)
    }

    pub(super) fn json(&self) -> Value {
        let Self { task, outcome, hardware, .. } = self;
        let point = |point: &Point| {
            point
                .coordinates()
                .map_or(json!("infinity"), |(x, y)| json!({ "x": hex(x), "y": hex(y) }))
        };
        let mut run = json!({
            "op": "scalar-mult",
            "scalar": self.shows_scalar().then(|| hex(&task.scalar)),
            "scalar_bits": host::scalar_bits(&task.curve, &task.scalar),
            "point": point(&task.point),
            "result": point(&outcome.result),
            "cycles": outcome.cycles,
            "precompute_cycles": outcome.precompute_cycles,
            "published_cycles": self.published().map(|[cycles, _]| cycles),
            "time_ns": hardware.time_ns(outcome.cycles),
            "precompute_time_ns": hardware.time_ns(outcome.precompute_cycles),
        });
        add_phases(&mut run, &outcome.phases);
        let mut object = json!(host::spec(&task.design));
        for (name, value) in [
            ("curve", json!(task.curve.name())),
            ("bits", json!(config(&task.design).bits)),
            ("r_bits", json!(task.design.r_bits())),
            ("mode", json!(outcome.mode.to_string())),
            ("device", json!(hardware.timing.device)),
            ("clock", json!(hardware.clock_json())),
            ("area", json!(hardware.area_json())),
            ("modulus", json!(hex(task.curve.p()))),
            ("runs", json!([run])),
        ] {
            object[name] = value;
        }
        object
    }
}
