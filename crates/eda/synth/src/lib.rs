//! A twin through Yosys and nextpnr, for the Lattice ECP5.
//!
//! ```text
//! sources ─► Yosys ─► Netlist ─► nextpnr, once for each seed ─► Routed ─► Measurement
//! ```

mod netlist;
mod routed;

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use cryptosim_timing::{Device, Measurement, Resource, Share};
use cryptosim_tool::{self as tool, at};
use cryptosim_twins::Twin;
use serde::de::DeserializeOwned;

use self::netlist::Netlist;
use self::routed::Routed;

/// Why a twin has no measurement.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This tool is not installed.
    #[error(
        "cannot find {0} on the PATH; run `pip install yowasp-{0}`, or install your system's package"
    )]
    NotInstalled(&'static str),
    /// A design needs more of something than its chip has.
    #[error("it needs {0}; choose a larger ‹device› or a smaller design")]
    TooLarge(Share),
    /// This tool could not take this step, and said so.
    #[error("{0} could not {1} it: {2}")]
    Failed(String, &'static str, String),
    /// A tool could not be run.
    #[error(transparent)]
    Tool(#[from] tool::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// The name that suits [`script`].
pub const SCRIPT_FILE: &str = "synth.ys";

const NETLIST_FILE: &str = "netlist.json";
const REPORT_FILE: &str = "report.json";

/// No twin reaches this, so the placer never stops short because it is content.
const GOAL_MHZ: &str = "200";

/// What Yosys is told, for the module `top` in `sources`.
pub fn script(top: &str, sources: &[&str]) -> String {
    format!(
        "# yosys {SCRIPT_FILE} && nextpnr-ecp5 --85k --json {NETLIST_FILE} --out-of-context --freq {GOAL_MHZ} --timing-allow-fail\n\
         # LUTs of more than four inputs would take up to two fifths more room.\n\
         read_verilog -sv -defer {}\n\
         synth_ecp5 -nowidelut -top {top} -json {NETLIST_FILE}\n",
        sources.join(" ")
    )
}

/// Yosys and nextpnr, as they are installed.
pub struct Tools {
    yosys: String,
    nextpnr: String,
    /// Both, as a table names them.
    pub versions: String,
}

/// The program `name` or its WebAssembly build, and the version that follows `mark` in its answer.
fn find(name: &'static str, mark: &str) -> Result<(String, String)> {
    let installed = |program: String| {
        let said = tool::version(&program, "-V")?;
        let version = said.rsplit_once(mark)?.1.split([' ', ')', '\n']).next()?;
        Some((program, version.trim_start_matches("nextpnr-").to_owned()))
    };
    let programs = [name.to_owned(), format!("yowasp-{name}")];
    programs.into_iter().find_map(installed).ok_or(Error::NotInstalled(name))
}

impl Tools {
    /// Refuses to go on without either.
    pub fn find() -> Result<Self> {
        let (yosys, yosys_version) = find("yosys", "Yosys ")?;
        let (nextpnr, nextpnr_version) = find("nextpnr-ecp5", "(Version ")?;
        let versions = format!("Yosys {yosys_version} and nextpnr {nextpnr_version}");
        Ok(Self { yosys, nextpnr, versions })
    }

    /// Synthesises `twin` from its `sources` in `folder`, and places and routes it with each of the
    /// `seeds`, of which there is at least one.
    pub fn measure(
        &self,
        twin: &Twin,
        sources: &[&str],
        folder: &Path,
        device: &Device,
        seeds: &[u32],
    ) -> Result<Measurement> {
        fs::write(folder.join(SCRIPT_FILE), script(twin.top, sources)).map_err(at(folder))?;
        let mapping = Step { program: &self.yosys, purpose: "synthesise", folder };
        let netlist = Netlist::new(mapping.run(&["-q", "-s", SCRIPT_FILE], NETLIST_FILE)?, twin);
        for kind in Resource::ALL {
            let [needed, capacity] =
                [netlist.resources(), device.capacity].map(|it| kind.of(it).unwrap_or(0) as f64);
            if needed > capacity {
                return Err(Error::TooLarge(Share {
                    unit: kind.plural().into(),
                    needed,
                    capacity,
                }));
            }
        }

        let routing = Step { program: &self.nextpnr, purpose: "place and route", folder };
        let chip = device.name.replace("ecp5-", "--");
        let mut placements: Vec<(u32, Routed)> = Vec::new();
        for &seed in seeds {
            // A core's ports go to other logic, and a wide one has more than any package has pins.
            let line = format!(
                "{chip} --speed 6 --out-of-context --json {NETLIST_FILE} --freq {GOAL_MHZ} --timing-allow-fail \
                 --seed {seed} --report {REPORT_FILE} --detailed-timing-report --quiet"
            );
            placements.push((seed, routing.run(&Vec::from_iter(line.split(' ')), REPORT_FILE)?));
        }
        let periods_ns = placements.iter().map(|(seed, it)| (*seed, it.period_ns())).collect();
        placements.sort_by(|a, b| a.1.period_ns().total_cmp(&b.1.period_ns()));
        Ok(Measurement { blocks: placements[placements.len() / 2].1.blocks(&netlist), periods_ns })
    }
}

/// One tool at work. Its files have relative names, as a WebAssembly build sees little else.
struct Step<'a> {
    program: &'a str,
    purpose: &'static str,
    folder: &'a Path,
}

impl Step<'_> {
    /// Gives what it writes to `output`.
    fn run<T: DeserializeOwned>(&self, arguments: &[&str], output: &str) -> Result<T> {
        let failure = |said| Error::Failed(self.program.to_owned(), self.purpose, said);
        let mut command = Command::new(self.program);
        command.args(arguments).current_dir(self.folder);
        tool::run(command).map_err(|error| match error {
            tool::Error::Failed { said, .. } => {
                let errors: Vec<&str> = said.lines().filter(|it| it.contains("ERROR")).collect();
                failure(if errors.is_empty() { said } else { errors.join("\n") })
            }
            other => other.into(),
        })?;
        let file = File::open(self.folder.join(output)).map_err(serde_json::Error::io);
        file.and_then(|file| serde_json::from_reader(BufReader::new(file)))
            .map_err(|cause| failure(format!("its {output} cannot be read: {cause}")))
    }
}
