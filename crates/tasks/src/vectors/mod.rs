//! `vectors`: a folder of test vectors with its manifest.

mod layout;
mod operands;
mod own;
mod replacement;
mod set;
mod templates;

use std::path::PathBuf;

use cryptosim_ops::{Field, Op, Structure, describe};
use cryptosim_text::{refuse, require};
use cryptosim_vectors::layout::Layout;
use cryptosim_vectors::manifest::{self, Manifest};
use cryptosim_vectors::{Error as VectorsError, Extent, Parameters, Template, Writer};
use serde::Serialize;

pub use self::layout::LayoutRequest;
use self::operands::Operands;
use self::own::Own;
pub use self::own::OwnRequest;
pub use self::set::{Plan, SetRequest};
use self::templates::Templates;
use crate::flags::operation;
use crate::montgomery::CoreRequest;
use crate::staging::{StagedFolder, cannot_write, is_input, restrict};
use crate::{Call, Error, Observer, Privacy, Result, input};

/// The set to write, and where.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args(exclude_from))]
pub struct Request {
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Write into a folder that is not empty, replacing only files that cryptosim wrote
    #[arg(long)]
    pub force: bool,
    /// Print your private key, exponent or cases with the rest of the manifest, in --json
    #[arg(long)]
    pub show_private: bool,
    /// Write the same files again as this manifest describes
    #[arg(long, value_name = "MANIFEST")]
    pub from: Option<PathBuf>,
    /// Hold every answer against num-bigint [default: the directed ones and one in 64 of the rest;
    /// all others pass a residue test]
    #[arg(long)]
    pub check_all: bool,
    /// The operation
    #[arg(help_heading = "Set", long, ignore_case = true, value_parser = operation())]
    pub op: Option<Op>,
    /// Which of its vectors.
    #[command(flatten)]
    pub set: SetRequest,
    /// The core that they are for.
    #[command(flatten)]
    pub core: CoreRequest,
    /// The operands that the user brings.
    #[command(flatten)]
    pub own: OwnRequest,
    /// The files that they go into.
    #[command(flatten)]
    pub layout: LayoutRequest,
    /// Also write the file that this Jinja template makes. Built in: ipecc, tfe4141
    #[arg(long, value_name = "FILE|NAME", help_heading = "Layout")]
    pub template: Vec<PathBuf>,
}

/// A manifest settles everything but the destination and the checking.
fn exclude_from(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "out" | "force" | "show_private" | "from" | "check_all" => arg,
        "op" => arg.required_unless_present("from").conflicts_with("from"),
        _ => arg.conflicts_with("from"),
    }
}

/// The set that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Its manifest, less any secret that the user did not ask to see.
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Whether the user's own cases stand in place of the constructed ones.
    #[serde(skip)]
    pub is_given: bool,
}

/// Writes the whole set, or nothing.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let (out, from) = (&request.out, request.from.as_deref());
    let original = from.map(input::manifest).transpose()?.map(|(manifest, _)| manifest);
    let templates = match original.as_ref().zip(from) {
        Some((manifest, path)) => Templates::stored(manifest.templates.clone(), path)?,
        None => Templates::read(&request.template)?,
    };
    let (plan, layouts) = match &original {
        Some(it) => {
            let (generator, parameters) = (it.generator, it.parameters.clone());
            (Plan { generator, parameters, extent: Extent::Count }, it.layouts.clone())
        }
        None => {
            let op = request
                .op
                .ok_or_else(|| refuse!(Missing, "op", "choose an operation with ‹op›"))?;
            let mut plan = plan(op, &request.core, &request.set, &request.own, observer)?;
            let layouts = request.layout.layouts(&plan.parameters)?;
            // A generator that is named gives the same vectors in every release.
            let is_free = request.set.generator.is_none();
            if layouts.iter().any(Layout::needs_odd_modulus)
                || is_free && templates.all.iter().any(Template::needs_odd_modulus)
            {
                plan.generator.keep_moduli_odd(&mut plan.parameters);
            }
            (plan, layouts)
        }
    };
    let folder = StagedFolder::create(out)?;
    require!(
        request.force || folder.existing().is_empty(),
        Unusable,
        "out",
        "{} is not empty; choose another folder, or add ‹force› to replace the vectors in it",
        out.display()
    );

    let checked = original.as_ref().and_then(|it| it.checked.as_ref());
    let check_all = request.check_all || checked.is_some_and(|it| it.all);
    let set = plan.construct(observer)?;
    observer.begin("vectors", set.parameters().count);
    let writer =
        Writer::new(set, layouts)?.checking_all(check_all).with_templates(templates.all.clone())?;
    let mut names = writer.file_names();
    // Written again in place, a set keeps the manifest that it was made from.
    let kept = Some(out.join(manifest::NAME)).filter(|it| original.is_some() && is_input(it));
    if kept.is_some() {
        names.retain(|&name| name != manifest::NAME);
    }
    let replaced = replacement::displaced(out, &folder.existing(), &names)?;
    let written = writer.write(&folder.path(), |done| observer.advance(done));
    observer.end();
    let mut manifest = written.map_err(|error| match error {
        VectorsError::Io(cause) => cannot_write(out, cause),
        other => templates.locate(other),
    })?;
    if original.is_some_and(|original| original.files != manifest.files) {
        return Err(Error::NotReproduced);
    }
    let privacy = Privacy::of(&manifest.parameters, request.show_private);
    kept.map_or(Ok(()), |manifest| restrict(&manifest, privacy))?;
    folder.commit(&replaced.iter().map(String::as_str).collect::<Vec<_>>(), &names, privacy)?;
    advise(&manifest, observer);
    if privacy != Privacy::Public {
        observer.note("the vectors and the manifest hold your secret, so only you may read them");
    }
    let is_given = manifest.parameters.cases.is_some();
    if privacy.hides() {
        manifest.parameters.hide_secrets();
    }
    Ok(Report { manifest, is_given })
}

/// The set that these requests describe. Their files are read, and the user's own cases checked.
pub fn plan(
    op: Op,
    core: &CoreRequest,
    set: &SetRequest,
    own: &OwnRequest,
    observer: &mut dyn Observer,
) -> Result<Plan> {
    let names_algorithm = core.design.parameters.0.iter().any(|it| it.0 == "algorithm");
    if names_algorithm && core.design.is_ecc() && !describe(op).has_operand(Field::Scalar) {
        observer.note(&format!("‹algorithm› has no effect on ‹op› {op}, which has no scalar"));
    }
    let mut core = core.read(describe(op).structure == Structure::Curve, observer)?;
    let Own { pinned, operands } = own.read(op, &core, set, observer)?;
    let Some(Operands { cases, places, capacity, hash }) = operands else {
        return set.plan(Parameters { pinned, ..set.parameters(op, &core)? });
    };
    if core.pinned.is_none() {
        core.bits = core.bits.or(capacity);
    }
    let usual = set.parameters(op, &core)?;
    // The user's cases need no key to sign them.
    let key = usual.key.clone().filter(|_| op != Op::RsaVerify);
    let hash = set.hash.or(usual.hash.and(hash));
    let plan = set.plan(Parameters { pinned, cases: Some(cases), key, hash, ..usual })?;
    places.check(&plan, observer)?;
    Ok(plan)
}

fn advise(manifest: &Manifest, observer: &mut dyn Observer) {
    let Parameters { start, count, .. } = manifest.parameters;
    match manifest.counts.directed_available {
        Some(available) if start + count < available => observer.note(&format!(
            "‹count› cuts the {available} directed vectors short; use ‹count› {} for the rest",
            available - start
        )),
        Some(_) => {}
        None => observer.note("‹count› cuts the directed vectors short; leave it out for them all"),
    }
}
