//! A bench and its vectors, for use without cryptosim.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use cryptosim_bench::{Bench, EXPECTED_FILE, Language, Manner, NAME, VECTORS_FILE};
use cryptosim_simulators::Simulation;
use cryptosim_text::require;
use cryptosim_trial::{Runner, Trial};
use cryptosim_vectors::{Set, Vector};

use crate::staging::{StagedFolder, cannot_write};
use crate::{Observer, Privacy, Result};

/// The disturbed jobs draw on the first so many.
const DISTURBED_VECTORS: usize = 1024;

/// The folder that they go into.
pub(super) struct Keep {
    folder: StagedFolder,
    path: PathBuf,
}

impl Keep {
    pub(super) fn create(path: &Path, force: bool) -> Result<Self> {
        let folder = StagedFolder::create(path)?;
        require!(
            force || folder.existing().is_empty(),
            Unusable,
            "keep",
            "{} is not empty; choose another folder, or add ‹force› to replace the bench in it",
            path.display()
        );
        Ok(Self { folder, path: path.to_owned() })
    }

    /// Writes all of `set`, however much of it runs, and then disturbed jobs.
    pub(super) fn write(
        self,
        simulation: &Simulation<'_>,
        trial: &Trial<'_>,
        set: &Set,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let (Self { folder, path }, bench, core) =
            (self, simulation.bench(), simulation.compiler.core());
        let bench_name =
            format!("{NAME}.{}", if core.language == Language::Vhdl { "vhd" } else { "v" });
        let names = [bench_name.as_str(), VECTORS_FILE, EXPECTED_FILE];
        let old: Vec<&str> =
            names.into_iter().filter(|it| folder.existing().contains(it)).collect();
        let earlier = fs::read_to_string(path.join(&bench_name));
        require!(
            old.is_empty() || earlier.is_ok_and(|source| Bench::is_generated(&source)),
            Unusable,
            "keep",
            "{} is in the way, and no bench beside it shows that cryptosim wrote it; move it or choose another folder",
            path.join(old[0]).display()
        );

        let data = simulation.compiler.moved_data();
        if !data.is_empty() {
            observer.note(&format!(
                "to run the kept bench, put {} where the core will look from {}",
                data.join(" and "),
                path.display()
            ));
        }
        folder.write(&bench_name, bench.source(core, trial.pace()).as_bytes())?;
        let failure = |cause| cannot_write(&path, cause);
        let create = |name| File::create(folder.path().join(name)).map(BufWriter::new);
        let mut operands = create(VECTORS_FILE).map_err(failure)?;
        let mut answers = create(EXPECTED_FILE).map_err(failure)?;
        operands.write_all(bench.idle_line(trial.idle())?.as_bytes()).map_err(failure)?;
        let mut write = |vector: &Vector, manner| -> Result<()> {
            operands
                .write_all(bench.job_lines(vector, manner, trial.idle())?.as_bytes())
                .map_err(failure)?;
            answers.write_all(bench.expected_line(&vector.values)?.as_bytes()).map_err(failure)
        };
        let mut first = Vec::new();
        observer.begin("keeping", set.parameters().count);
        for position in 0..set.parameters().count {
            let Some(vector) = trial.vector(set, position)? else { continue };
            write(&vector, Manner::default())?;
            first.extend((first.len() < DISTURBED_VECTORS).then_some(vector));
            observer.advance(position);
        }
        observer.end();
        trial.kept_jobs(set, &first).iter().try_for_each(|job| write(&job.vector, job.manner))?;
        operands.flush().and(answers.flush()).map_err(failure)?;
        folder.commit(&old, &names, Privacy::of(set.parameters(), false))
    }
}
