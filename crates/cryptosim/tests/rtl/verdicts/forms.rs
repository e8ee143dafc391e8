//! Results as cores give them: congruent, signed, projective and in Montgomery form.

use super::{beside, failure, failure_with};
use crate::shell::assert_contains;

const QUICKLY: &str = "--sim icarus --power-up x --manner polite";

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_signed_result_is_congruent_within_its_bound() {
    let (shell, test) = (beside("forms"), format!("test --core signed_montred.toml {QUICKLY}"));
    assert_contains(&shell.text(&test), "The right results lie from -0.");
    assert_eq!(
        failure(&shell, &format!("{test} --bound 0.5N"))["smallest"]["cause"],
        "beyond-bound"
    );

    failure_with(
        &shell,
        ["signed_montred.v", "wire signed [15:0] quotient", "wire [15:0] quotient"],
        &test,
    );

    let exact = format!(
        "test signed_montred.v --top signed_montred --op montred --modulus 3329 --r-bits 16 {QUICKLY}"
    );
    assert_contains(&shell.expect(1, &exact).0, "add --compare congruent");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn extended_coordinates_on_an_edwards_curve() {
    let shell = beside("forms");
    let test = format!(
        "test edwards_add.v --top edwards_add --op point-add --curve ed25519 --count 80 {QUICKLY}"
    );
    assert_eq!(shell.json(&test)["passed"], true);
    for [clean, changed] in [
        ["mul(z1, z2)", "z1"],
        ["mul(e, h)}", "mul(e, g)}"],
        ["{mul(e, f), mul(g, h), mul(f, g), mul(e, h)}", "0"],
    ] {
        failure_with(&shell, ["edwards_add.v", clean, changed], &test);
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn jacobian_coordinates_in_montgomery_form() {
    let shell = beside("forms");
    let test = format!(
        "test jacobian_double.v --top jacobian_double --op point-double --curve bn254 --count 80 {QUICKLY}"
    );
    let right = format!("{test} --coordinates jacobian --montgomery all");
    assert_eq!(shell.json(&right)["r_bits"], 256);
    failure_with(&shell, ["jacobian_double.v", "add(y, y), z)", "y, z)"], &right);
    failure(
        &shell,
        &format!("{test} --coordinates projective --montgomery all --r-bits 256 --fail-fast"),
    );
    shell.refuses(&test, "--coordinates");
}
