//! `cryptosim vectors`.

mod layout_args;
mod set_args;
mod summary;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cryptosim_vectors::manifest;
use cryptosim_vectors::{Error, Writer};

pub(crate) use self::layout_args::LayoutArgs;
use self::set_args::SetArgs;
use crate::Mismatch;
use crate::console::{Console, Progress, note};
use crate::options::RadixArgs;
use cryptosim_tasks::input;
use cryptosim_tasks::staging::{StagedFolder, cannot_write, is_input, spare_inputs};

/// Write test vectors: constructed corner cases first, then seeded random ones
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(exclude_from))]
pub(crate) struct Args {
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write into a folder that is not empty, replacing only files that cryptosim wrote
    #[arg(long)]
    force: bool,
    /// Write the same files again as this manifest describes
    #[arg(long, value_name = "MANIFEST")]
    from: Option<PathBuf>,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    radix: RadixArgs,
    #[command(flatten)]
    layout: LayoutArgs,
}

/// A manifest settles everything but the destination.
fn exclude_from(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "out" | "force" | "from" => arg,
        _ => arg.conflicts_with("from"),
    }
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim vectors --op montmul --bits 256 --word-bits 32 --format readmemh --out montmul
  cryptosim vectors --arch serial --s 32 --op modexp --bits 256 --format lines --out serial
  cryptosim vectors --op modadd --modulus @p256.txt --exclude out-of-domain --format c --out add
  cryptosim vectors --op scalar-mult --curve P-256 --format verilog --out p256
  cryptosim vectors --from montmul/manifest.json --out again";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let original =
        args.from.as_deref().map(input::manifest).transpose()?.map(|(manifest, _)| manifest);
    let (parameters, layouts) = match &original {
        Some(manifest) => (manifest.parameters.clone(), manifest.layouts.clone()),
        None => {
            let parameters = args.set.parameters(&args.radix)?;
            let layouts = args.layout.layouts(&parameters)?;
            (parameters, layouts)
        }
    };
    let (folder, out) = (StagedFolder::create(&args.out)?, args.out.display());
    ensure!(
        args.force || folder.existing().is_empty(),
        "{out} is not empty; choose another folder, or add --force to replace the vectors in it"
    );

    let mut progress = Progress::new("vectors", parameters.count);
    let writer = Writer::new(parameters, layouts)?;
    let mut names = writer.file_names();
    // Written again in place, a set keeps the manifest that it was made from.
    if original.is_some() && is_input(&args.out.join(manifest::NAME)) {
        names.retain(|&name| name != manifest::NAME);
    }
    let replaced = replaceable(&args.out, &folder.existing(), &names)?;
    let manifest =
        writer.write(&folder.path(), |done| progress.set(done)).map_err(|error| match error {
            Error::Io(cause) => cannot_write(&args.out, cause),
            other => other.into(),
        })?;
    drop(progress);
    if original.is_some_and(|original| original.files != manifest.files) {
        bail!(Mismatch("the files would differ from the manifest's hashes, so nothing was written; was it edited?".into()));
    }
    folder.commit(&replaced.iter().map(String::as_str).collect::<Vec<_>>(), &names)?;

    summary::notes(&manifest).into_iter().for_each(note);
    if console.is_json() {
        console.object(&serde_json::to_value(&manifest)?)
    } else {
        console.line(summary::render(&manifest, &args.out))
    }
}

/// The files of an earlier set that the `new` ones displace, with its manifest first.
///
/// A file that its manifest lists goes if a new one takes its name, or if nobody has changed it.
/// An input of this command never goes.
fn replaceable(folder: &Path, existing: &[&str], new: &[&str]) -> Result<Vec<String>> {
    let earlier = input::earlier_manifest(folder);
    let listed = |name: &str| earlier.as_ref()?.files.iter().find(|file| file.name == name);
    let mut replaced = Vec::new();
    for &name in existing {
        let path = folder.join(name);
        let is_ours = path.is_file()
            && (listed(name).is_some() || name == manifest::NAME && earlier.is_some());
        let is_taken = new.contains(&name);
        if is_taken {
            spare_inputs(&path)?;
        }
        ensure!(
            is_ours || !is_taken,
            "{} is in the way, and no manifest beside it shows that cryptosim wrote it; move it or choose another folder",
            path.display()
        );
        let is_unchanged = |file: &manifest::File| {
            File::open(&path).and_then(|open| file.matches(open)).unwrap_or(false)
        };
        if is_ours && !is_input(&path) && (is_taken || listed(name).is_some_and(is_unchanged)) {
            replaced.push(name.to_owned());
        }
    }
    replaced.sort_by_key(|name| name != manifest::NAME);
    Ok(replaced)
}
