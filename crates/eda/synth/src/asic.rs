//! A design in the standard cells of a Liberty file, before any layout.

use std::fs;
use std::path::Path;

use cryptosim_timing::{MeasuredBlock, Measurement, Resources};
use cryptosim_tool::at;

use crate::step::Step;
use crate::{Result, SCRIPT_FILE, Subject, Tools};

const LIBRARY_FILE: &str = "cells.lib";
const AREA_FILE: &str = "area.txt";
const TIMING_FILE: &str = "timing.tcl";

/// One gate equivalent is the area of this, in the library's smallest cell for it.
const UNIT_GATE: &str = "module unit_gate(input a, b, output y); assign y = !(a && b); endmodule\n";

/// After mapping, ABC gives every net a tree of buffers with at most ten loads on each, and sizes the cells.
const MAPPING: &str = "+strash;dch;map;topo;buffer,-p,-N,10;upsize;dnsize";

/// Far above any design's period, which is this less its slack.
const TRIAL_PERIOD_NS: f64 = 1000.0;

/// A user's Liberty file.
pub struct Library {
    /// What tables call it.
    pub title: String,
    /// Its bytes.
    pub text: Vec<u8>,
}

/// The number that follows the last `mark` in what a tool `said`.
fn number_after(step: &Step<'_>, said: &str, mark: &str) -> Result<f64> {
    let line = said.lines().rfind(|line| line.contains(mark));
    let number = line.and_then(|line| line.split_whitespace().next_back()?.parse().ok());
    number.filter(|it: &f64| it.is_finite()).ok_or_else(|| {
        let error = said.lines().find(|line| line.to_lowercase().starts_with("error"));
        step.failure(error.map_or(format!("it gave no {}", mark.to_lowercase()), str::to_owned))
    })
}

pub(crate) fn measure(
    tools: &Tools,
    library: &Library,
    subject: &Subject<'_>,
    folder: &Path,
) -> Result<Measurement> {
    let (Subject { top, clock, sources, .. }, mapping) =
        (subject, tools.yosys.step("synthesise", folder));
    mapping.write(LIBRARY_FILE, &library.text)?;
    mapping.write("unit_gate.v", UNIT_GATE)?;
    let area = |commands: String| {
        mapping.write(
            SCRIPT_FILE,
            format!("{commands}\ntee -o {AREA_FILE} stat -liberty {LIBRARY_FILE}\n"),
        )?;
        mapping.run(&format!("-q -s {SCRIPT_FILE}"))?;
        number_after(
            &mapping,
            &fs::read_to_string(folder.join(AREA_FILE)).map_err(at(folder))?,
            "Chip area",
        )
    };
    let unit = area(format!(
        "read_verilog unit_gate.v\nsynth\nabc -liberty {LIBRARY_FILE} -script +strash;amap\nclean"
    ))?;
    // Memories become flip-flops, and no flip-flop has a value at power-up.
    let whole = area(format!(
        "read_verilog -sv -defer {}\nsynth -flatten -noabc -top {top}\nsetattr -unset init\n\
         dfflibmap -liberty {LIBRARY_FILE}\nabc -liberty {LIBRARY_FILE} -script {MAPPING}\n\
         setundef -zero\nsplitnets\nclean -purge\nrename -enumerate\nwrite_verilog -noattr -noexpr -simple-lhs netlist.v",
        sources.join(" ")
    ))?;

    let timing = tools.timer.as_ref().expect("an ASIC's tools have OpenSTA").step("time", folder);
    let commands = format!(
        "read_liberty {LIBRARY_FILE}\nset_cmd_units -time ns\nread_verilog netlist.v\nlink_design {top}\n\
         create_clock -period {TRIAL_PERIOD_NS} {clock}\nreport_worst_slack -digits 3\n"
    );
    timing.write(TIMING_FILE, commands)?;
    let slack = number_after(
        &timing,
        &timing.run(&format!("-no_splash -exit {TIMING_FILE}"))?,
        "worst slack",
    )?;
    let block = MeasuredBlock {
        name: "Standard cells".to_owned(),
        each: false,
        t_ck_ns: Some(((TRIAL_PERIOD_NS - slack) * 1e3).round() / 1e3),
        area: Some((whole / unit).round()),
        resources: Resources::default(),
    };
    Ok(Measurement { blocks: vec![block], periods_ns: Vec::new() })
}
