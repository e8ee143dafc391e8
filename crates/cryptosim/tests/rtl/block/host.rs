//! A block under Verilator, behind its C driver.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use cryptosim_block::map::VALID;

use super::Written;
use crate::twin::run;

pub(super) struct Host {
    child: Child,
    answers: BufReader<ChildStdout>,
}

pub(super) fn digits(parts: &[&[u8]]) -> String {
    parts.concat().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Host {
    /// Just after a reset, from random registers.
    pub(super) fn new(written: &Written) -> Self {
        let (Written { shell, report }, top) = (written, written.report["top"].as_str().unwrap());
        let upper = top.to_uppercase();
        shell.write("host.cpp", include_str!("host.cpp"));
        shell.write(
            "glue.h",
            format!(
                "#define {upper}_READ(address) transfer(address, false, 0)\n\
                 #define {upper}_WRITE(address, word) transfer(address, true, word)\n\
                 #include \"{}\"\n",
                report["driver"][1].as_str().unwrap()
            ),
        );
        let answers = shell.read(report["driver"][0].as_str().unwrap()).contains("_answer;");
        let traits = [("APB", report["bus"] == "apb"), ("ANSWERS", answers)];
        let traits: String =
            traits.iter().filter(|it| it.1).map(|it| format!(" -D{}", it.0)).collect();
        let mut verilator =
            shell.tool("verilator -Wall --cc --exe --build -j 2 --prefix Vblock host.cpp");
        verilator.args(written.sources()).args(["-MAKEFLAGS", "OPT_GLOBAL=-O0 OPT_FAST=-O1"]);
        run(verilator.args(["-CFLAGS", &format!("-DNAME={top} -DUPPER={upper}{traits}")]));
        let mut command = shell.tool(shell.path("obj_dir/Vblock").to_str().unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut host = Self { answers: BufReader::new(child.stdout.take().unwrap()), child };
        assert_eq!(host.ask("reset"), "0");
        host
    }

    pub(super) fn ask(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        let mut answer = String::new();
        assert_ne!(self.answers.read_line(&mut answer).unwrap(), 0, "it died on {line}");
        answer.trim_end_matches('\n').to_owned()
    }

    pub(super) fn load_key(&mut self, key: &str) {
        assert_eq!(self.ask(&format!("key {key}")), "0");
    }

    pub(super) fn start(&mut self, job: &str) {
        assert_eq!(self.ask(&format!("start {job}")), "0");
    }

    /// The clocks from the end of the write that starts `job` until `irq`, and its answer if that is valid.
    pub(super) fn run(&mut self, job: &str) -> (u64, Option<Vec<u8>>) {
        self.start(job);
        let clocks = self.ask("await 99000000").parse().unwrap();
        let finished = self.ask("finish");
        let (verdict, answer) = finished.split_once(' ').unwrap();
        let is_valid = verdict == format!("{VALID:08x}");
        assert!(is_valid || answer.bytes().all(|digit| digit == b'0'), "{finished}");
        let byte = |place| u8::from_str_radix(&answer[2 * place..][..2], 16).unwrap();
        (clocks, is_valid.then(|| (0..answer.len() / 2).map(byte).collect()))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}
