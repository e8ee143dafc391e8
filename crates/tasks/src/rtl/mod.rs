//! `rtl`: a design's twin with its parameters set, and all that tests it.

mod curve;
mod engine;
mod exponentiator;
mod twin;
mod verilog;

use std::fs;
use std::path::PathBuf;

use cryptosim_kernel::Setting;
use cryptosim_synth::{SCRIPT_FILE, script};
use cryptosim_text::require;
use cryptosim_vectors::Writer;
use cryptosim_vectors::layout::Format;
use serde::Serialize;

pub(crate) use self::twin::{CORE_FILE, SizedTwin};
use crate::design::DesignRequest;
use crate::fields::{Named, parameters};
use crate::flags::{count, hash};
use crate::job::{KeyOp, only_for};
use crate::montgomery::CoreRequest;
use crate::staging::{StagedFolder, cannot_write};
use crate::vectors::{self, LayoutRequest, OwnRequest, SetRequest};
use crate::{Call, Observer, Privacy, Result};
use cryptosim_ops::scheme::Hash;

/// The bench is to be quick in any simulator. `test` runs all the deep vectors.
const USUAL_COUNT: u64 = 8;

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
    /// The hash whose digests a signature engine takes [default: the shortest that holds the curve's n]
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
    pub top: &'static str,
    /// The design's files, which include no others.
    pub sources: Vec<String>,
    /// The bench's module.
    pub bench_top: &'static str,
    /// Its file.
    pub bench: String,
    /// The folder of its vectors.
    pub vectors: &'static str,
    /// How many there are.
    pub count: u64,
    /// The file for `cryptosim test`.
    pub core: &'static str,
    /// The script for Yosys.
    pub script: &'static str,
}

/// Writes the whole folder, or nothing.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let &Request { ref design, ref out, op, hash, exponent_bits, .. } = request;
    let is_public = matches!(op, Some(KeyOp::Verify | KeyOp::Encrypt));
    if !design.is_pka() {
        only_for("‹arch› pka", [("hash", hash.is_some())])?;
        KeyOp::refuse_agreement(op)?;
    }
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
    let twin = SizedTwin::of(
        &request.design,
        choice,
        op,
        &SetRequest { exponent_bits, hash, ..SetRequest::default() },
    )?;
    let folder = StagedFolder::create_empty(out)?;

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
    for name in [VECTORS, BENCH] {
        fs::create_dir(folder.path().join(name)).map_err(|cause| cannot_write(out, cause))?;
    }
    let manifest = Writer::new(plan.construct(observer)?, layouts)?
        .write(&folder.path().join(VECTORS), drop)?;

    let (top, bench) = (twin.files.top, format!("{BENCH}/{}", twin.bench_name));
    for (name, text) in twin.sources.iter().chain(&twin.for_test) {
        folder.write(name, text.as_bytes())?;
    }
    folder.write(&bench, twin.bench.as_bytes())?;
    folder.write(SCRIPT_FILE, script(top, &twin.names()).as_bytes())?;
    folder.commit_all(Privacy::Public)?;
    Ok(Report {
        arch: choice.arch().name(),
        bits: manifest.parameters.bits,
        settings: parameters(choice, &[]),
        top,
        sources: twin.names().into_iter().map(str::to_owned).collect(),
        bench_top: twin.bench_name.trim_end_matches(".v"),
        bench,
        vectors: VECTORS,
        count: manifest.parameters.count,
        core: CORE_FILE,
        script: SCRIPT_FILE,
    })
}
