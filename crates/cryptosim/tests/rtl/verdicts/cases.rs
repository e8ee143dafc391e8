//! Small cores that are easy to judge wrongly. `cases.tsv` has the right outcome of each.

use super::{among_cases, failure, repeat};
use crate::shell::assert_contains;

/// A core with a `FIXED` switch has a right twin.
fn have_their_outcomes(simulator: &str) {
    let shell = among_cases();
    let table = shell.read("cases.tsv");
    let rows = table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    let rows: Vec<_> = rows.filter(|row| row[1] == simulator).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [status, _, saying, arguments] = row[..] else { panic!("{row:?}") };
        let test = format!("test {arguments} --no-wave --no-shrink");
        let (stdout, stderr) = shell.expect(status.parse().unwrap(), &test);
        assert_contains(&format!("{arguments}\n{stdout}{stderr}"), saying);
        let heading = stdout.lines().next().unwrap_or(simulator).to_lowercase();
        assert!(simulator == "any" || heading.contains(simulator), "{arguments}\n{stdout}{stderr}");
        let source = arguments.split(' ').next().filter(|it| !it.starts_with('-'));
        if source.is_some_and(|it| shell.read(it).contains("FIXED")) && status != "0" {
            shell.text(&format!("{test} -D FIXED"));
        }
    }
}

#[test]
#[ignore = "needs Verilator"]
fn under_verilator() {
    have_their_outcomes("verilator");
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn under_icarus() {
    have_their_outcomes("icarus");
}

#[test]
#[ignore = "needs GHDL"]
fn under_ghdl() {
    have_their_outcomes("ghdl");
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn under_whichever_simulator_takes_them() {
    have_their_outcomes("any");
}

#[test]
#[ignore = "needs Verilator"]
fn a_rare_power_up_state_is_repeated_and_drawn() {
    let shell = among_cases();
    let report = failure(&shell, "test unreset.v --top dut --op modadd -D TRAP");
    assert!(shell.read("cryptosim-failure.vcd").contains("b01011010 "));
    assert_contains(repeat(&report), "--power-up");
    assert_eq!(failure(&shell, repeat(&report))["smallest"]["kind"], "hung");
}

#[test]
#[ignore = "needs Verilator"]
fn the_advice_does_not_hide_a_fault() {
    let (shell, test) =
        (among_cases(), "test advice.v --top advice --op montmul --no-wave --no-shrink");
    assert_eq!(
        failure(&shell, test)["outside_domain"]["exclude"],
        serde_json::json!(["operand-unreduced"])
    );
    shell.text(&format!("{test} --exclude operand-unreduced"));
    failure(&shell, &format!("{test} --exclude operand-unreduced --param BUG=1"));

    let test = "test ar_goldilocks_negated.v --top dut --op montmul --modulus 0xffffffff00000001 --r-bits 64";
    assert!(failure(&shell, &format!("{test} --no-wave --no-shrink"))["diagnosis"].is_null());
}
