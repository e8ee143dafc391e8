//! `rtl`: a design's twin with its parameters set, or a block around it, and all that tests it.

mod block;
mod curve;
mod engine;
mod exponentiator;
mod twin;
mod verilog;

use std::fs;
use std::path::PathBuf;

use cryptosim_catalog::Choice;
use cryptosim_catalog::block::Bus;
use cryptosim_kernel::Setting;
use cryptosim_ops::scheme::Hash;
use cryptosim_synth::{SCRIPT_FILE, Subject, script};
use cryptosim_text::require;
use cryptosim_timing::Device;
use cryptosim_vectors::Writer;
use cryptosim_vectors::layout::Format;
use serde::Serialize;

pub(crate) use self::block::SizedBlock;
pub(crate) use self::twin::{CORE_FILE, SizedTwin};
use crate::block::{BlockRequest, rings};
use crate::design::DesignRequest;
use crate::fields::{Named, parameters};
use crate::flags::{bus, count, device, hash};
use crate::job::{KeyOp, only_for};
use crate::montgomery::CoreRequest;
use crate::staging::{StagedFolder, cannot_write};
use crate::vectors::{self, LayoutRequest, OwnRequest, SetRequest};
use crate::{Call, Observer, Privacy, Result};

/// The bench is to be quick in any simulator. `test` runs all the deep vectors.
const USUAL_COUNT: u64 = 8;

/// No chip holds more.
const MOST_COPIES: usize = 1024;

const VECTORS: &str = "vectors";
const BENCH: &str = "bench";

/// The design to write, and where.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_arg("arch", |arch| arch.required(true)))]
pub struct Request {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// What the block is for. Only to verify or encrypt may its time depend on the exponent [default: sign]
    #[arg(long, ignore_case = true, hide_possible_values = true, value_name = "sign|verify|ecdh")]
    pub op: Option<KeyOp>,
    /// Write a block on this bus, with a driver. It does the whole job, checks it, and guards its key
    #[arg(long, value_parser = bus())]
    pub bus: Option<Bus>,
    /// A block that signs by CRT, on rings of half the size [default bus: axi4-lite]
    #[arg(long)]
    pub crt: bool,
    /// Run the halves side by side on 2 rings, or in turn on 1 [default: 2]
    #[arg(long, value_name = "N", requires = "crt", value_parser = clap::value_parser!(u8).range(1..=2))]
    pub crt_processors: Option<u8>,
    /// Copies of the block behind the one bus [default: 1]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub cores: Option<usize>,
    /// The chip that the script for Yosys is for [default: ecp5-85k]
    #[arg(long, value_name = "NAME", value_parser = device())]
    pub device: Option<&'static Device>,
    /// The hash whose digests it takes [default: the shortest that holds the curve's n; for RSA, sha256]
    #[arg(long, ignore_case = true, value_parser = hash())]
    pub hash: Option<Hash>,
    /// How many vectors the bench gets [default: 8]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub count: Option<u64>,
    /// Their exponents' length. The Verilog takes exponents of K bits, or of this many if that is
    /// more [default: 17]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    pub exponent_bits: Option<usize>,
    /// The hardware.
    #[command(flatten)]
    pub design: DesignRequest,
}

/// What was written. Paths start from the folder.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The architecture.
    pub arch: &'static str,
    /// K.
    pub bits: usize,
    /// The design's parameters.
    #[serde(flatten)]
    pub settings: Named<cryptosim_catalog::Value>,
    /// The top module, whose defaults are the design.
    pub top: String,
    /// The design's files, which include no others.
    pub sources: Vec<String>,
    /// A bare core's bench.
    #[serde(flatten)]
    pub bench: Option<Bench>,
    /// What a block has beside its Verilog.
    #[serde(flatten)]
    pub block: Option<Papers>,
    /// The file for `cryptosim test`.
    pub core: &'static str,
    /// The script for Yosys.
    pub script: &'static str,
    /// The chip of that script.
    pub device: &'static str,
}

/// A bench that checks itself.
#[derive(Clone, Debug, Serialize)]
pub struct Bench {
    /// Its module.
    pub bench_top: &'static str,
    /// Its file.
    pub bench: String,
    /// The folder of its vectors.
    pub vectors: &'static str,
    /// How many there are.
    pub count: u64,
}

/// What a block's user needs.
#[derive(Clone, Debug, Serialize)]
pub struct Papers {
    /// Its bus.
    pub bus: &'static str,
    /// Its copies.
    pub cores: usize,
    /// The header and the source of its driver.
    pub driver: [String; 2],
    /// The page with its registers.
    pub map: &'static str,
}

/// Writes the whole folder, or nothing.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let Request { design, op, .. } = request;
    let is_public = matches!(op, Some(KeyOp::Verify | KeyOp::Encrypt));
    require!(
        !is_public || !design.is_ecc(),
        Inapplicable,
        "op",
        "a point multiplier's scalar may be secret; leave out ‹op›"
    );
    let design = &if is_public { design.for_public_exponents() } else { design.clone() };
    let choice = design.required_choice(observer)?;
    let is_chosen =
        |quicker: &&Setting| !is_public && choice.settings().iter().any(|it| it == **quicker);
    if let Some(quicker) = choice.arch().description().for_public_exponents.iter().find(is_chosen) {
        let name = quicker.parameter.name;
        observer.note(&format!(
            "with ‹{name}› {quicker} the time gives the exponent away, so give this block no secret"
        ));
    }
    match request.bus.or((request.crt || request.cores.is_some()).then(Bus::default)) {
        Some(bus) => write_block(request, choice, bus),
        None => write_twin(request, design, choice, observer),
    }
}

impl Request {
    /// Adds the script for `subject` to the `folder`, and puts that in its place.
    fn finish(
        &self,
        folder: StagedFolder,
        choice: Choice,
        bits: usize,
        subject: &Subject<'_>,
    ) -> Result<Report> {
        let device = self.device.unwrap_or(Device::usual());
        folder.write(SCRIPT_FILE, script(subject, device).as_bytes())?;
        folder.commit_all(Privacy::Public)?;
        Ok(Report {
            arch: choice.arch().name(),
            bits,
            settings: parameters(choice, &[]),
            top: subject.top.to_owned(),
            sources: subject.sources.iter().map(|&it| it.to_owned()).collect(),
            bench: None,
            block: None,
            core: CORE_FILE,
            script: SCRIPT_FILE,
            device: device.title,
        })
    }

    /// A new folder with these `inner` ones.
    fn stage(&self, inner: &[&str]) -> Result<StagedFolder> {
        let folder = StagedFolder::create_empty(&self.out)?;
        for name in inner {
            fs::create_dir(folder.path().join(name))
                .map_err(|cause| cannot_write(&self.out, cause))?;
        }
        Ok(folder)
    }
}

fn write_block(request: &Request, choice: Choice, bus: Bus) -> Result<Report> {
    let &Request { op, hash, count, exponent_bits, .. } = request;
    only_for(
        "a bare core's bench",
        [("count", count.is_some()), ("exponent_bits", exponent_bits.is_some())],
    )?;
    let cores = request.cores.unwrap_or(1);
    require!(
        (1..=MOST_COPIES).contains(&cores),
        OutOfRange,
        "cores",
        "choose ‹cores› from 1 to {MOST_COPIES}"
    );
    let rings = rings(request.crt, request.crt_processors);
    let block = BlockRequest { bus, op, hash, rings }.build(&request.design, choice)?;
    let (sized, folder) =
        (SizedBlock::new(&block, cores)?, request.stage(&[block::DRIVER_FOLDER])?);
    let (sources, driver) = (sized.named_sources(), sized.driver());
    for (name, text) in sources.iter().chain(&driver) {
        folder.write(name, text.as_bytes())?;
    }
    sized.papers().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    let subject = Subject {
        top: sized.name(),
        sources: sources.iter().map(|it| it.0.as_str()).collect(),
        ..sized.subject()
    };
    let papers =
        Papers { bus: bus.name(), cores, driver: driver.map(|it| it.0), map: block::PAGE_FILE };
    Ok(Report { block: Some(papers), ..request.finish(folder, choice, block.bits, &subject)? })
}

/// `choice` was made from `design`.
fn write_twin(
    request: &Request,
    design: &DesignRequest,
    choice: Choice,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let &Request { op, hash, exponent_bits, .. } = request;
    if !design.is_pka() {
        only_for("‹arch› pka, and for a verifier on a ‹bus›", [("hash", hash.is_some())])?;
        KeyOp::refuse_of_engine(op)?;
    }
    let twin = SizedTwin::of(design, choice, op, hash, exponent_bits)?;
    let folder = request.stage(&[VECTORS, BENCH])?;

    let set =
        SetRequest { count: Some(request.count.unwrap_or(USUAL_COUNT)), ..twin.vectors.clone() };
    // The choice has given its notes already.
    let core = CoreRequest { design: design.clone(), ..CoreRequest::default() };
    let plan = vectors::plan(twin.op, &core, &set, &OwnRequest::default(), &mut ())?;
    let lines = LayoutRequest {
        format: vec![Some(Format::Lines)],
        fields: twin.fields.clone(),
        ..LayoutRequest::default()
    };
    let layouts = lines.layouts(&plan.parameters)?;
    let parameters = Writer::new(plan.construct(observer)?, layouts)?
        .write(&folder.path().join(VECTORS), drop)?
        .parameters;

    for (name, text) in twin.sources.iter().chain(&twin.for_test) {
        folder.write(name, text.as_bytes())?;
    }
    let bench = Bench {
        bench_top: twin.bench_name.trim_end_matches(".v"),
        bench: format!("{BENCH}/{}", twin.bench_name),
        vectors: VECTORS,
        count: parameters.count,
    };
    folder.write(&bench.bench, twin.bench.as_bytes())?;
    Ok(Report {
        bench: Some(bench),
        ..request.finish(folder, choice, parameters.bits, &twin.subject())?
    })
}
