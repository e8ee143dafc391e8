//! Outputs beside other writers, inputs, streams and signals.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use crate::shell::{Shell, TOY, assert_contains};

const SET: &str = "vectors --op montmul --bits 64 --count 4 --out out";
const EXPORT: &str = "schedule --formula double --export";

/// A run that is stopped while it writes into its hidden folder.
struct Paused<'a> {
    shell: &'a Shell,
    child: Child,
}

impl<'a> Paused<'a> {
    /// `prelude` is run by the shell that then becomes the command. It stages within `folder`.
    fn new(shell: &'a Shell, prelude: &str, arguments: &str, folder: &str) -> Self {
        let mut command = shell.tool("sh -c");
        command.args([
            &format!("{prelude}\nexec \"$0\" {arguments}"),
            env!("CARGO_BIN_EXE_cryptosim"),
        ]);
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut paused = Self { shell, child };
        let is_staging = || shell.list(folder).iter().any(|name| name.starts_with(".cryptosim-"));
        while !is_staging() {
            assert!(paused.child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        paused.signal("STOP");
        assert!(is_staging(), "the run ended before it could be stopped");
        paused
    }

    fn set(shell: &'a Shell, prelude: &str, flags: &str, folder: &str) -> Self {
        let slow = format!("vectors --op modexp --bits 1024 --count 600 --out out {flags}");
        Self::new(shell, &format!("export RAYON_NUM_THREADS=1\n{prelude}"), &slow, folder)
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(self.shell.tool("sh -c").arg(kill).status().unwrap().success());
    }

    fn resume(self) -> std::process::Output {
        self.signal("CONT");
        self.child.wait_with_output().unwrap()
    }

    #[track_caller]
    fn gives_way(self) {
        let output = self.resume();
        assert_contains(&String::from_utf8_lossy(&output.stderr), "wrote there meanwhile");
        assert_eq!(output.status.code(), Some(2));
    }
}

fn contents(shell: &Shell) -> Vec<(String, String)> {
    let names = shell.list("out").into_iter().filter(|name| !name.starts_with('.'));
    names.map(|name| (shell.read(&format!("out/{name}")), name)).collect()
}

#[test]
fn of_two_runs_into_one_folder_the_later_gives_way() {
    for before in ["missing", "empty", "full"] {
        let shell = Shell::new();
        match before {
            "empty" => fs::create_dir(shell.path("out")).unwrap(),
            "full" => drop(shell.text(&format!("{SET} --format csv"))),
            _ => {}
        }
        let folder = if before == "missing" { "." } else { "out" };
        let slow = Paused::set(&shell, "", "--force --format lines", folder);
        shell.text(&format!("{SET} --force --format c --seed 9"));
        let quick = contents(&shell);
        slow.gives_way();
        assert_eq!(contents(&shell), quick, "{before}");
        assert_eq!(shell.list("out"), ["manifest.json", "vectors.h", "vectors.jsonl"]);
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_kept_and_so_is_the_older_set() {
    let shell = Shell::new();
    shell.text(SET);
    let slow = Paused::set(&shell, "", "--force --format lines", "out");
    shell.write("out/vectors.txt", "mine");
    let before = contents(&shell);
    slow.gives_way();
    assert_eq!(contents(&shell), before);

    let wave = "run --arch serial --bits 256 --op decrypt --wave out.fst";
    let slow = Paused::new(&shell, "", wave, ".");
    shell.write("out.fst", "mine");
    slow.gives_way();
    assert_eq!(shell.read("out.fst"), "mine");
}

#[test]
fn force_never_removes_an_input() {
    let shell = Shell::new();
    let layout = "--format lines --files per-field --hex-prefix on";
    let set = "vectors --op modadd --count 1 --out out --force";
    shell.text(&format!("{set} --modulus 3233 {layout}"));
    let before = contents(&shell);
    shell.refuses(&format!("{set} --modulus @out/modulus.txt {layout}"), "it is an input");
    assert_eq!(contents(&shell), before);

    shell.text(&format!("{set} --modulus @out/modulus.txt"));
    assert_eq!(shell.list("out"), ["manifest.json", "modulus.txt", "vectors.jsonl"]);

    shell.write("out/manifest.json", shell.read("out/manifest.json").replace('\n', "\r\n"));
    let before = contents(&shell);
    shell.write("out/vectors.jsonl", "damaged");
    shell.text("vectors --from out --out out --force");
    assert_eq!(contents(&shell), before);
}

#[test]
fn a_stream_is_written_through() {
    let shell = Shell::new();
    shell.text(&format!("{EXPORT} plain"));
    let program = shell.read("plain");
    assert!(shell.text(&format!("{EXPORT} /dev/stdout")).contains(&program));

    // Standard output is a file here, which must keep what it had and what follows.
    let script = format!("(echo first; \"$0\" {EXPORT} /dev/stdout; echo last) > log");
    shell.tool("sh -c").args([&script, env!("CARGO_BIN_EXE_cryptosim")]).status().unwrap();
    let log = shell.read("log");
    assert!(log.starts_with("first\n") && log.contains(&program) && log.ends_with("last\n"));

    shell.text(&format!("{TOY} --wave plain.fst"));
    assert!(shell.tool("mkfifo pipe").status().unwrap().success());
    symlink("pipe", shell.path("link.fst")).unwrap();
    let pipe = shell.path("pipe");
    let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
    shell.text(&format!("{TOY} --wave link.fst"));
    assert!(shell.path("link.fst").is_symlink());
    assert!(shell.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), fs::read(shell.path("plain.fst")).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_signal_stays_ignored() {
    let shell = Shell::new();
    let run = Paused::set(&shell, "trap '' HUP INT TERM", "", ".");
    ["HUP", "INT", "TERM"].into_iter().for_each(|name| run.signal(name));
    assert!(run.resume().status.success());
    assert_eq!(shell.list("."), ["out"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_cleans_up_and_is_passed_on() {
    let shell = Shell::new();
    let arguments = "vectors --op modexp --count 20000 --out out";
    // The tests themselves may run under `nohup`.
    let run =
        Paused::new(&shell, &format!("exec env --default-signal \"$0\" {arguments}"), "", ".");
    run.signal("HUP");
    assert_eq!(run.resume().status.signal(), Some(1));
    assert_eq!(shell.list("."), [""; 0]);
}
