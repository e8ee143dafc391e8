//! Building a bench that makes its own clock, as `cryptosim test` builds its benches.

use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::Literal;
use cryptosim_simulators::{Cache, Compiler, Contents, Error, Simulator, Sources};

use crate::shell::{Shell, cache_folder};

/// A bench whose file is named after its top.
#[derive(Clone, Copy)]
pub(crate) struct BenchFile<'a> {
    pub(crate) file: &'a Path,
    /// Where its modules and included files are.
    pub(crate) folders: &'a [PathBuf],
    pub(crate) parameters: &'a [(&'a str, usize)],
    pub(crate) has_waves: bool,
}

impl<'a> BenchFile<'a> {
    pub(crate) fn new(file: &'a Path, folders: &'a [PathBuf]) -> Self {
        Self { file, folders, parameters: &[], has_waves: false }
    }

    /// Gives the command that runs it in the folder of `shell`.
    #[track_caller]
    pub(crate) fn build(self, shell: &Shell, simulator: Simulator) -> impl Fn() -> Command + use<> {
        let top = self.file.file_stem().unwrap().to_str().unwrap();
        let contents = Contents {
            loose: vec![self.file.to_owned()],
            includes: self.folders.to_vec(),
            ..Contents::default()
        };
        let mut sources = Sources::new(top, &contents).unwrap();
        for &(name, value) in self.parameters {
            sources.set(name, Literal::Integer(value.try_into().unwrap())).unwrap();
        }
        let cache = Cache::new(cache_folder(), cache_folder());
        let build = |compiler: Compiler<'_>| Ok::<_, Error>(compiler.build_alone(self.has_waves));
        let built = Compiler::first(&sources, Some(simulator), &cache, build);
        let ((executable, _), folder) =
            (built.unwrap_or_else(|cause| panic!("{cause}")), shell.path(""));
        move || {
            let mut command = executable.command();
            command.current_dir(&folder);
            command
        }
    }
}
