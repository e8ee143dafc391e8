//! Whole operations in RTL, on a toy curve.

use super::{beside, failure_with, replace};
use crate::pages::assert_shows;
use crate::shell::assert_contains;

const VERIFIER: &str = "test verifier.v --top verifier --op ecdsa-verify --curve curve.toml";
const SIGNER: &str = "test signer.v --top signer --op ecdsa-sign --curve curve.toml";

#[test]
#[ignore = "needs Verilator"]
fn a_verifier_that_lacks_a_check_fails_unless_software_makes_it() {
    let shell = beside("signatures");
    assert_eq!(shell.json(VERIFIER)["passed"], true);
    replace(&shell, "verifier.v", " && is_on_curve", "");
    let report = shell.expect(1, &format!("{VERIFIER} --count 40 --no-wave")).0;
    assert_shows(
        crate::shell::manual("signatures.md")
            .split("```text\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
        &report,
    );
    assert_contains(
        &shell.text(&format!("{VERIFIER} --exclude key-off-curve,key-infinity")),
        "PASS",
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_verifier_may_give_the_recomputed_r() {
    let (shell, test) = (
        beside("signatures"),
        format!("{VERIFIER} --sim icarus --count 30 --power-up x --manner polite"),
    );
    replace(&shell, "verifier.v", "wire         valid", "wire [15:0] verify_r");
    replace(
        &shell,
        "verifier.v",
        "valid = is_sound && !sum[32] && sum[31:16] % N == r",
        "verify_r = is_sound ? sum[31:16] % N : ~r",
    );
    assert_eq!(shell.json(&test)["passed"], true);
    assert_eq!(
        failure_with(&shell, ["verifier.v", ": ~r", ": 0"], &test)["cause"],
        "missing-check"
    );
    shell.refuses(&format!("{test} --keep kept"), "leave out --keep");
}

#[test]
#[ignore = "needs Verilator"]
fn a_signer_draws_its_own_nonces_and_must_not_repeat_them() {
    let (shell, test) = (beside("signatures"), format!("{SIGNER} --power-up 1"));
    assert_contains(&shell.text(&test), "the core's own; any valid signature is right");
    shell.expect(1, &format!("{test} --nonce rfc6979 --fail-fast --no-wave"));
    let stuck = [
        "signer.v",
        "if (start) {left, sum, nonce} <= {5'd17, INFINITY, mul(nonce, 12345, N)}",
        "if (start) {left, sum, nonce} <= {5'd17, INFINITY, 16'd7}",
    ];
    assert_eq!(failure_with(&shell, stuck, &test)["cause"], "repeated-nonce");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_string_may_have_its_first_byte_lowest() {
    let (shell, test) = (
        beside("signatures"),
        format!("{VERIFIER} --sim icarus --count 8 --power-up x --manner polite"),
    );
    replace(&shell, "verifier.v", "digest[255:240]", "{digest[7:0], digest[15:8]}");
    shell.expect(1, &format!("{test} --no-wave"));
    assert_eq!(shell.json(&format!("{test} --byte-order little"))["passed"], true);
}
