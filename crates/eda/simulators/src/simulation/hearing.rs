//! Listening to one simulator process, until it ends or has a complaint that counts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use cryptosim_bench::{MARK, Report, Timed};
use cryptosim_tool::{self as tool, Heard, Running, TICK};
use cryptosim_trial::{Proceed, Session, breakers};
use cryptosim_vectors::Vector;

use super::Simulation;
use crate::Simulator;
use crate::error::{Error, Moment, Result};
use crate::executable::Complaint;

/// A bench reports at least once in as many clocks as the vector has taken so far. It has stalled if
/// it is silent for this long, and four times as long as the vector had taken.
pub(super) const LEAST_SILENCE: Duration = Duration::from_secs(15);

const LAST_WORDS: usize = 8;
const LONGEST_WORDS: usize = 400;

/// Where a run is until it is awake.
pub(super) const BEFORE_RESET: &str = "before reset ended";

/// How a process ended.
pub(super) enum Ending {
    Replies(Vec<Timed>),
    /// It may do better once it has the file of this name.
    MissingFile(String),
}

pub(super) struct Hearing<'a> {
    simulation: &'a Simulation<'a>,
    session: Session<'a>,
    running: Running,
    /// The replies that are due, over all the process's lives.
    due: usize,
    replies: Vec<Timed>,
    last_words: VecDeque<String>,
    /// In a traced run, the process that runs, and the complaint of each whose last turn had one.
    process: Option<String>,
    standing: BTreeMap<String, Error>,
    is_awake: bool,
    has_ended: bool,
    /// When the vector in hand began, and when the bench last spoke.
    began: Instant,
    heard: Instant,
}

impl<'a> Hearing<'a> {
    pub(super) fn new(
        simulation: &'a Simulation<'a>,
        session: Session<'a>,
        lives: usize,
        is_traced: bool,
        running: Running,
    ) -> Self {
        Self {
            simulation,
            session,
            running,
            due: lives * session.vectors.len(),
            replies: Vec::new(),
            last_words: VecDeque::new(),
            // Elaboration comes before any process, and is not repeated.
            process: is_traced.then(String::new),
            standing: BTreeMap::new(),
            is_awake: false,
            has_ended: false,
            began: Instant::now(),
            heard: Instant::now(),
        }
    }

    pub(super) fn hear(mut self, proceed: Proceed<'_>) -> Result<Ending> {
        let Simulation { compiler, bench, executable, .. } = self.simulation;
        loop {
            match self.running.listen(TICK) {
                // VHDL-93 cannot end a simulation in which the core has an oscillator of its own.
                Heard::Silence
                    if self.has_ended
                        && compiler.simulator == Simulator::Ghdl
                        && self.replies.len() == self.due =>
                {
                    break;
                }
                Heard::Silence => {}
                Heard::End if self.has_ended && self.replies.len() == self.due => break,
                Heard::End => return Err(Error::Ended(self.moment())),
                Heard::Line(line) => match Report::parse(&line, bench, self.session.pace) {
                    Some(report) => self.take(report)?,
                    None if let Some(process) = executable.process(&line) => {
                        self.standing.remove(process);
                        self.process = Some(process.to_owned());
                        self.last_words.clear();
                    }
                    None => {
                        let line = executable.restored(line);
                        self.keep(&line);
                        match executable.complaint(compiler, &line) {
                            Some(Complaint::MissingFile(name)) => {
                                return Ok(Ending::MissingFile(name));
                            }
                            Some(complaint) => self.weigh(complaint)?,
                            None => {}
                        }
                    }
                },
            }
            let is_interrupted = tool::is_interrupted();
            if !proceed(&self.replies) {
                break;
            } else if is_interrupted {
                return Err(tool::Error::Interrupted.into());
            } else if self.heard.elapsed() > LEAST_SILENCE + 4 * (self.heard - self.began) {
                let seconds = self.heard.elapsed().as_secs();
                return Err(Error::Stalled(seconds, self.place()));
            }
        }
        Ok(Ending::Replies(self.replies))
    }

    fn take(&mut self, report: Report) -> Result<()> {
        match report {
            Report::Busy => self.heard = Instant::now(),
            Report::Reset => (self.is_awake, self.has_ended) = (false, false),
            Report::Awake => {
                self.is_awake = true;
                self.last_words.clear();
                self.standing.pop_first().map_or(Ok(()), |(_, complaint)| Err(complaint))?;
            }
            // The next life begins with no reset yet, but a `final` block may still complain.
            Report::End => {
                (self.is_awake, self.has_ended) = (self.replies.len() == self.due, true);
            }
            Report::Reply(_) if self.replies.len() == self.due => {
                let said = "\nthe core prints lines that pass for the bench's own".to_owned();
                return Err(Error::Ended(Moment { said, ..self.moment() }));
            }
            Report::Reply(timed) => {
                self.replies.push(timed);
                (self.began, self.heard) = (Instant::now(), Instant::now());
            }
        }
        Ok(())
    }

    fn keep(&mut self, line: &str) {
        if !line.contains(MARK) {
            self.last_words.drain(..usize::from(self.last_words.len() == LAST_WORDS));
            self.last_words.push_back(format!("{line:.LONGEST_WORDS$}"));
        }
    }

    /// Ends the run if `complaint` counts. Until reset ends, a right core's registers may hold anything.
    fn weigh(&mut self, complaint: Complaint) -> Result<()> {
        let counts = self.is_awake && !self.session.pace.is_guess;
        let source = match complaint {
            Complaint::Check { place, is_initial } if counts || is_initial => Some(place),
            Complaint::Metavalue if counts && !self.simulation.options.allows_metavalues => None,
            Complaint::Check { place: source_line, .. }
                if let Some(process) = self.process.clone() =>
            {
                let place = "and still does when reset ends".to_owned();
                self.standing.insert(
                    process,
                    Error::Complaint(source_line, Moment { place, ..self.moment() }),
                );
                return Ok(());
            }
            _ => return Ok(()),
        };
        // The instance or the process follows on indented lines.
        for _ in 0..LAST_WORDS / 2 {
            match self.running.listen(TICK) {
                Heard::Line(line) if line.starts_with(' ') => self.keep(&line),
                _ => break,
            }
        }

        Err(match source {
            Some(source) => Error::Complaint(source, self.moment()),
            None => {
                // A backtrace ends in the core's own process.
                let own = self.last_words.back().and_then(|line| line.rsplit_once(" at "));
                let source = own.map_or(String::new(), |(_, source)| format!("at {source}, "));
                Error::Metavalue(Moment { place: source + &self.place(), ..self.moment() })
            }
        })
    }

    fn moment(&self) -> Moment {
        let said = match self.simulation.options.hides_secrets {
            true => {
                "\nThe simulator's words may hold your secret; ‹show_private› shows them".into()
            }
            false => self.last_words.iter().map(|line| format!("\n{line}")).collect(),
        };
        Moment { place: self.place(), said }
    }

    /// The vector in hand, for a message. In a pipeline it is the first of several.
    fn place(&self) -> String {
        if self.has_ended && self.is_awake {
            return "after the last vector".to_owned();
        }
        let Session { vectors, manners, pace, .. } = self.session;
        let in_hand = &vectors[self.replies.len().min(vectors.len().saturating_sub(1))..];
        let depth = pace.latency.checked_div(pace.interval).map_or(1, |it| it as usize + 2);
        let in_hand = &in_hand[..depth.min(in_hand.len())];
        let Some(Vector { values, .. }) = in_hand.first().filter(|_| self.is_awake) else {
            return BEFORE_RESET.to_owned();
        };
        let most = if self.simulation.options.hides_secrets { 1 } else { usize::MAX };
        let shown = self.simulation.bench.operation.telling_fields().take(most);
        let shown = shown.filter_map(|field| {
            let digits =
                values.contains_key(&field).then(|| format!("0x{}", values.value(field)))?;
            Some(match digits.len() {
                ..=66 => format!("{field} {digits}"),
                _ => format!("{field} {digits:.34}..."),
            })
        });
        let mut place = format!("on {}", shown.collect::<Vec<_>>().join(", "));
        place.extend((in_hand.len() > 1).then_some(" or a vector behind it in the pipeline"));
        if let Some(manner) = manners.get(self.replies.len()).filter(|it| !it.is_polite()) {
            place += &format!(" (with ‹manner› {manner}: {})", manner.in_words().join("; "));
        }
        let unusual = BTreeSet::from_iter(in_hand.iter().flat_map(|it| breakers(&it.tags)));
        if !unusual.is_empty() {
            let tags = Vec::from_iter(unusual).join(", ");
            place +=
                &format!(" (outside the usual domain, with a tag that ‹exclude› takes: {tags})");
        }
        place
    }
}
