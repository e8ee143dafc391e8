//! A program for `vvp`, which is text: declarations, threads of instructions, and a table of files.

use std::collections::BTreeMap;
use std::fmt::Write;

use cryptosim_bench::{Direction, Interface, Port, PowerUp, Shape};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::executable::Complaint;

const FILE_TABLE: &str = "\n:file_names ";

/// How the declaration of the bench's event for the end of reset ends.
const AWAKE: &str = " \"cryptosim_awake\";";

/// What Icarus calls for a `unique` or `priority` case that nothing matches.
const UNHANDLED_CASE: &str = "\"$warning\", \"value is unhandled";

pub(crate) struct Program {
    /// All that stands before the table of files.
    code: String,
    file_table: String,
    /// The label and the width of each variable that starts unknown.
    registers: Vec<(String, usize)>,
    calls: Vec<Call>,
}

/// A call of a system task that may complain.
struct Call {
    /// `ERROR` or `WARNING`.
    severity: &'static str,
    /// As `file:line`.
    place: String,
    reads_file: bool,
    is_initial: bool,
}

impl Program {
    /// `None` if `text` is cut short.
    pub(crate) fn parse(text: String) -> Option<Self> {
        let (code, file_table) = text.split_at(text.rfind(FILE_TABLE)? + 1);
        let (count, names) = file_table.split_once(' ')?.1.split_once(';')?;
        let names = names.lines().filter_map(|it| it.trim().strip_prefix('"')?.strip_suffix("\";"));
        let files: Vec<&str> = names.collect();
        if count.parse() != Ok(files.len()) {
            return None;
        }
        let mut program = Self {
            code: String::new(),
            file_table: file_table.to_owned(),
            registers: registers(code),
            calls: Vec::new(),
        };
        // A thread ends with its `.thread` line. That of an `always` block jumps back before it.
        let lines: Vec<&str> = code.lines().collect();
        let declared = lines.iter().filter(|line| line.starts_with('E'));
        let events: BTreeMap<&str, &str> =
            declared.filter_map(|line| line.split_once(" .event")).collect();
        let awake =
            events.iter().find(|(_, declaration)| **declaration == AWAKE).map(|(label, _)| *label);
        for stretch in lines.split_inclusive(|line| line.trim_start().starts_with(".thread ")) {
            // Declarations, tasks and functions stand before the first thread.
            let is_start = |line: &&str| {
                line.strip_prefix("T_")
                    .and_then(|it| it.strip_suffix(" ;"))
                    .is_some_and(|it| !it.contains('.'))
            };
            let (shared, thread) =
                stretch.split_at(stretch.iter().position(is_start).unwrap_or(stretch.len()));
            for line in shared {
                let line = program.note(line, &files, false);
                program.code.extend([&line, "\n"]);
            }
            // An `always_comb` block that reads no signal waits only for time 0.
            let is_initial = thread.iter().nth_back(1).is_some_and(|it| it.trim() == "%end;")
                || thread.iter().any(|it| it.trim() == "%wait E_0x0;");
            let calls = program.calls.len();
            let mut body: Vec<String> =
                thread.iter().map(|line| program.note(line, &files, is_initial)).collect();
            if let Some(awake) = awake.filter(|_| !is_initial && program.calls.len() > calls) {
                check_again(&mut body, awake, &events);
            }
            program.code.extend(body.iter().flat_map(|line| [line, "\n"]));
        }
        Some(program)
    }

    /// Notes the call that `line` may be, and gives the line to run. `$fatal` and `$stop` would end the
    /// run even during reset, so they become `$error`, less their exit status.
    fn note(&mut self, line: &str, files: &[&str], is_initial: bool) -> String {
        let is_call = !is_initial && line.trim_start().starts_with("%vpi_call");
        let ending =
            [" \"$fatal\"", " \"$stop\""].into_iter().find_map(|task| line.split_once(task));
        let line = match ending.filter(|(head, _)| is_call && !head.contains('"')) {
            Some((head, arguments)) => {
                let status =
                    arguments.strip_prefix(", 32'sb").map(|it| it.trim_start_matches(['0', '1']));
                [head, " \"$error\"", status.unwrap_or(arguments)].concat()
            }
            None => line.to_owned(),
        };
        self.calls.extend(call(&line, files, is_initial));
        line
    }

    /// Its text, with a thread that gives each register that is still unknown after time 0 a value.
    pub(crate) fn powered_up(&self, state: PowerUp) -> String {
        let mut fill: Box<dyn FnMut(usize) -> BigUint> = match state {
            PowerUp::Unknown => return [self.code.as_str(), &self.file_table].concat(),
            PowerUp::Zeros => Box::new(|_| BigUint::ZERO),
            PowerUp::Ones => Box::new(ones),
            PowerUp::Random(seed) => {
                let mut random = Random::new(seed.into(), "power-up", 0);
                Box::new(move |bits| random.bits(bits))
            }
        };
        let mut thread = String::from("T_power ;\n %delay 1, 0;\n");
        for (number, (label, bits)) in self.registers.iter().enumerate() {
            let mut words = fill(*bits).to_u32_digits();
            words.resize(bits.div_ceil(32), 0);
            let _ = writeln!(
                thread,
                " %load/vec4 {label};\n %pushi/vec4 1, 1, 1;\n %replicate {bits};\n %cmp/e;\n \
                 %jmp/0xz T_power.{number}, 6;\n %pushi/vec4 0, 0, 1;"
            );
            thread
                .extend(words.iter().rev().map(|word| format!(" %concati/vec4 {word}, 0, 32;\n")));
            let _ = writeln!(
                thread,
                " %pad/u {bits};\n %store/vec4 {label}, 0, {bits};\nT_power.{number} ;"
            );
        }
        [self.code.as_str(), &thread, " %end;\n .thread T_power;\n", &self.file_table].concat()
    }

    /// A line of the run is a complaint only if it names the place of a call that makes such.
    pub(crate) fn complaint(&self, line: &str) -> Option<Complaint> {
        if !line.contains("ERROR: ") && !line.contains("WARNING: ") {
            return None;
        }
        self.calls.iter().find_map(|Call { severity, place, reads_file, is_initial }| {
            let (_, message) = line.split_once(&format!("{severity}: {place}:"))?;
            let missing = message.split_once(": Unable to open ").filter(|_| *reads_file);
            Some(match missing.and_then(|(_, rest)| rest.strip_suffix(" for reading.")) {
                Some(name) => Complaint::MissingFile(name.to_owned()),
                None => Complaint::Check { place: place.clone(), is_initial: *is_initial },
            })
        })
    }

    pub(crate) fn interface(&self, top: &str) -> Option<Interface> {
        // A scope within another names its parent after a second comma.
        let heading = format!(".scope module, \"{top}\" \"{top}\"");
        let is_root = |line: &str| line.contains(&heading) && line.matches(',').count() == 1;
        let mut lines = self.code.lines().skip_while(|line| !is_root(line));
        lines.next()?;
        let mut interface = Interface::default();
        for line in lines.take_while(|line| !line.contains(" .scope ")) {
            let name = line.split('"').nth(1);
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [".port_info", _, direction, bits, ..] => {
                    let direction = match direction {
                        "/INPUT" => Direction::Input,
                        "/OUTPUT" => Direction::Output,
                        _ => Direction::Both,
                    };
                    interface.ports.push(Port::new(
                        name?,
                        direction,
                        Shape::vector(bits.parse().ok()?, false),
                    ));
                }
                [_, ".net/s" | ".net8/s" | ".net/2s" | ".var/s" | ".var/2s", ..] => {
                    if let Some(port) =
                        interface.ports.iter_mut().find(|it| Some(&*it.name) == name)
                    {
                        port.shape = Shape::vector(port.shape.bits(), true);
                    }
                }
                // A 1 in place of the 0 marks a localparam.
                [_, kind, _, "0", .., value] if kind.starts_with(".param/") => {
                    let digits = value.split(['<', '>']).nth(1);
                    let value = digits.and_then(|digits| u64::from_str_radix(digits, 2).ok());
                    interface.parameters.insert(name?.to_owned(), value);
                }
                _ => {}
            }
        }
        Some(interface)
    }
}

/// A combinational block runs only when its inputs change, so a check that fails from the start would
/// never be heard after reset. This has its `thread` wait for the event `awake` too.
fn check_again(thread: &mut [String], awake: &str, events: &BTreeMap<&str, &str>) {
    let label = thread[0].trim_end_matches(" ;").to_owned();
    let mut waits = thread.iter_mut().filter(|line| line.trim().starts_with("%wait "));
    let Some(wait) = waits.next().filter(|_| waits.next().is_none()) else { return };
    let event = wait.trim().trim_start_matches("%wait ").trim_end_matches(';');
    if is_level(event, events) {
        *wait = format!("E{label} .event/or {event}, {awake};\n %wait E{label};");
    }
}

/// Whether `event` is any change of some signals, and no edge of a clock. Time 0 is in no declaration.
fn is_level(event: &str, events: &BTreeMap<&str, &str>) -> bool {
    let declaration = events.get(event).copied().unwrap_or(" edge");
    match declaration.strip_prefix("/or ") {
        Some(parts) => parts.trim_end_matches(';').split(", ").all(|part| is_level(part, events)),
        None => declaration.starts_with(" edge") || declaration.starts_with(" anyedge"),
    }
}

/// The call that `line` is, as in `%vpi_call/w 3 14 "$error", "text" {0 0 0};`.
fn call(line: &str, files: &[&str], is_initial: bool) -> Option<Call> {
    let [_, file, number, task] =
        line.trim_start().strip_prefix("%vpi_call")?.splitn(4, ' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let reads_file = task.starts_with("\"$readmem");
    let is_error = reads_file || task.starts_with("\"$error\"") || task.starts_with("\"$fatal\"");
    let severity =
        is_error.then_some("ERROR").or(task.starts_with(UNHANDLED_CASE).then_some("WARNING"))?;
    let place = format!("{}:{number}", files.get(file.parse::<usize>().ok()?)?);
    Some(Call { severity, place, reads_file, is_initial })
}

fn registers(code: &str) -> Vec<(String, usize)> {
    let (mut registers, mut is_automatic) = (Vec::new(), false);
    for line in code.lines().filter(|line| line.starts_with(['S', 'v'])) {
        match line.split([' ', ';']).filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
            // An automatic function's variables exist only during a call.
            [_, ".scope", kind, ..] => is_automatic = kind.starts_with("auto"),
            [label, ".var" | ".var/s" | ".var/i", _, left, right, ..] if !is_automatic => {
                let ends = left.parse::<isize>().ok().zip(right.parse().ok());
                registers
                    .extend(ends.map(|(left, right)| (label.to_owned(), left.abs_diff(right) + 1)));
            }
            _ => {}
        }
    }
    registers
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = r#"S_1 .scope module, "d" "d" 2 1;
v1 .var/s "r", 0 39;
S_2 .scope autofunction.vec4.s1, "f" "f" 2 2, 2 2 0, S_1;
v2 .var "x", 0 0;
T_1 ;
    %vpi_call/w 2 3 "$readmemh", "rom.hex", v3 {0 0 0};
    %end;
    .thread T_1;
T_2 ;
    %vpi_call/w 2 4 "$fatal", 32'sb00000000000000000000000000000001, "no" {0 0 0};
    %vpi_call/w 2 5 "$display", "ERROR: d.vh:5: no" {0 0 0};
    %jmp T_2;
    .thread T_2;
:file_names 3;
    "N/A";
    "-";
    "d.vh";
"#;

    #[test]
    fn a_program_that_is_cut_anywhere_is_refused() {
        assert!((0..PROGRAM.len() - 1).all(|end| Program::parse(PROGRAM[..end].into()).is_none()));
    }

    #[test]
    fn only_the_place_of_a_call_makes_a_complaint() {
        let program = Program::parse(PROGRAM.into()).unwrap();
        assert_eq!(program.registers, [("v1".to_owned(), 40)]);
        assert!(program.powered_up(PowerUp::Unknown).contains(r#"2 4 "$error", "no" {"#));
        let fatal = Complaint::Check { place: "d.vh:4".into(), is_initial: false };
        assert_eq!(program.complaint("unfinished ERROR: d.vh:4: no"), Some(fatal));
        assert_eq!(program.complaint("ERROR: d.vh:5: no"), None);
        let missing = "ERROR: d.vh:3: $readmemh: Unable to open rom.hex for reading.";
        assert_eq!(program.complaint(missing), Some(Complaint::MissingFile("rom.hex".into())));
    }
}
