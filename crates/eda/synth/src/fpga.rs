//! A design on a chip of a family.

use std::path::Path;

use cryptosim_timing::{Device, Measurement, Placer, Resource, Share};

use crate::netlist::Netlist;
use crate::routed::Routed;
use crate::{Error, Result, SCRIPT_FILE, Subject, Tools};

const NETLIST_FILE: &str = "netlist.json";
const REPORT_FILE: &str = "report.json";

/// No twin reaches this, so the placer never stops short because it is content.
const GOAL_MHZ: &str = "200";

fn arguments(device: &Device, placer: &Placer) -> String {
    format!(
        "{} {} --json {NETLIST_FILE} --freq {GOAL_MHZ} --timing-allow-fail",
        device.flag, placer.arguments
    )
}

/// What Yosys is told, to map `subject` to `device`.
pub fn script(subject: &Subject<'_>, device: &Device) -> String {
    let (Subject { top, clock, sources, .. }, placer) = (subject, device.family.placer.as_ref());
    let then = placer
        .map(|it| format!(" && {} {}", it.program, arguments(device, it)))
        .unwrap_or_default();
    let mut lines = vec![
        format!("# yosys {SCRIPT_FILE}{then}"),
        format!("read_verilog -sv -defer {}", sources.join(" ")),
    ];
    lines.push(device.family.script.replace("{top}", top));
    if placer.is_some_and(|it| it.needs_pins) {
        lines.push(
            "# The design is placed alone, and has more ports than the chip has pins.".to_owned(),
        );
        lines.push(format!("delete -port {top}/x:* {top}/{clock} %d"));
    }
    lines.join("\n") + &format!("\nwrite_json {NETLIST_FILE}\n")
}

pub(crate) fn measure(
    tools: &Tools,
    device: &Device,
    subject: &Subject<'_>,
    folder: &Path,
    seeds: &[u32],
) -> Result<Measurement> {
    let mapping = tools.yosys.step("synthesise", folder);
    mapping.write(SCRIPT_FILE, script(subject, device))?;
    mapping.run(&format!("-q -s {SCRIPT_FILE}"))?;
    let netlist = Netlist::new(mapping.read(NETLIST_FILE)?, subject, device.family);
    let mapped = Measurement { blocks: netlist.blocks(), periods_ns: Vec::new() };
    for kind in Resource::ALL {
        let [needed, capacity] =
            [mapped.resources(), device.capacity].map(|it| kind.of(it).unwrap_or(0) as f64);
        if needed > capacity {
            return Err(Error::TooLarge(Share { unit: kind.plural().into(), needed, capacity }));
        }
    }
    let Some((program, placer)) = tools.timer.as_ref().zip(device.family.placer.as_ref()) else {
        return Ok(mapped);
    };

    let (routing, mut placements) =
        (program.step("place and route", folder), Vec::<(u32, Routed)>::new());
    for &seed in seeds {
        let reporting =
            format!("--seed {seed} --report {REPORT_FILE} --detailed-timing-report --quiet");
        routing.run(&format!("{} {reporting}", arguments(device, placer)))?;
        placements.push((seed, routing.read(REPORT_FILE)?));
    }
    let periods_ns = placements.iter().map(|(seed, it)| (*seed, it.period_ns())).collect();
    placements.sort_by(|a, b| a.1.period_ns().total_cmp(&b.1.period_ns()));
    Ok(Measurement {
        blocks: placements[placements.len() / 2].1.blocks(&netlist, placer),
        periods_ns,
    })
}
