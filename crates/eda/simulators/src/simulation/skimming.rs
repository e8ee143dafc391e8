//! One simulator process on very many jobs, whose replies are only glanced at.

use std::io::{Seek, Write};
use std::time::Instant;

use cryptosim_bench::{BUFFERED, Language, MARK, Report};
use cryptosim_tool::{self as tool, Heard, Running, TICK};
use cryptosim_trial::Session;

use super::Simulation;
use super::hearing::LEAST_SILENCE;
use crate::error::{Result, at};
use crate::executable::Launch;

impl Simulation<'_> {
    /// The plain answer to each of `count` `jobs`. The list ends early at a complaint or a long silence.
    pub(super) fn skim_jobs(
        &self,
        session: Session<'_>,
        jobs: &[u8],
        count: usize,
    ) -> Result<Vec<Option<u64>>> {
        let Launch { mut command, file: _kept_until_the_end, heading, .. } =
            self.executable.launch(&self.compiler, session.pace.power_up)?;
        self.configure(&mut command, session.pace, count, None);
        command.args((self.compiler.core().language == Language::Verilog).then_some(BUFFERED));
        let mut input = self.input(&heading, Session { vectors: &[], ..session }, 1)?;
        let appended = input.seek(std::io::SeekFrom::End(0)).and_then(|_| input.write_all(jobs));
        appended.and_then(|()| input.rewind()).map_err(at(&std::env::temp_dir()))?;

        let running = Running::start_with(command, input.into(), true)?;
        let (mut answers, mut is_awake, mut heard) =
            (Vec::with_capacity(count), false, Instant::now());
        loop {
            let lines = match running.listen(TICK) {
                _ if tool::is_interrupted() => return Err(tool::Error::Interrupted.into()),
                Heard::Line(lines) => lines,
                Heard::Silence if heard.elapsed() < LEAST_SILENCE && answers.len() < count => {
                    continue;
                }
                Heard::Silence | Heard::End => return Ok(answers),
            };
            heard = Instant::now();
            for line in lines.lines() {
                if let Some(answer) = Report::plain_answer(line) {
                    answers.push(Some(answer));
                } else if line.contains(MARK)
                    && let Some(report) = Report::parse(line, &self.bench, session.pace)
                {
                    is_awake = matches!(report, Report::Awake)
                        || is_awake && !matches!(report, Report::Reset);
                    answers.extend(matches!(report, Report::Reply(_)).then_some(None));
                } else if is_awake && self.executable.complaint(&self.compiler, line).is_some() {
                    answers.truncate(count - 1);
                    return Ok(answers);
                }
            }
        }
    }
}
