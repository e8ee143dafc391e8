//! A user's key stays out of the report, the repeating command, the kept bench and the waveform.

use super::repeat;
use crate::secrets::{Secrets, mode, write_private};
use crate::shell::{Shell, assert_contains};

const OUTPUTS: &str = "--sim icarus --junit report.xml --keep kept --force";

/// Every result is wrong. With `CHECK`, the core's own check prints its exponent.
const WRONG: &str = "
    module crt (input [511:0] modulus, base, input [255:0] p, q, dp, dq, qinv, output [511:0] result);
      assign result = {p, dq};
    endmodule
    module power (input [511:0] modulus, base, exponent, output [511:0] result);
      assign result = exponent;
    `ifdef CHECK
      always @(base) $error(\"%h %d\", exponent, exponent);
    `endif
    endmodule
    module point (input [255:0] scalar, x, y, output [255:0] result_x, result_y);
      assign {result_x, result_y} = {scalar, x};
    endmodule";

#[test]
#[ignore = "needs Icarus Verilog"]
fn no_part_of_a_key_is_printed_or_left_for_others() {
    let shell = Shell::new();
    let secrets = Secrets::plant(&shell);
    shell.write("core.v", WRONG);
    let [n, d, k] = ["n.txt", "d.txt", "k.txt"].map(|name| shell.read(name));
    write_private(&shell, "scalars.csv", format!("scalar,x,y\n{k},{}\n", base_point()));
    let power = "--top power --op modexp --modulus @n.txt";
    for core in [
        "--top crt --op rsa-crt --key rsa.pem --count 12".to_owned(),
        format!("{power} --exponent @d.txt --count 12"),
        format!("{power} --exponent {d} --count 12 --write-core core.toml"),
        format!("--top power --op modexp --case modulus={n},base=2,exponent={d}"),
        "--top point --op scalar-mult --curve P-256 --operands scalars.csv".to_owned(),
    ] {
        let test = format!("test core.v {core} {OUTPUTS}");
        assert_contains(&secrets.kept_by(&shell, 1, &test).0, "--show-private");
        assert_eq!(mode(&shell.path("cryptosim-failure.vcd")), 0o600);
        let test = test.replace(" --write-core core.toml", "");
        let report = secrets.kept_by(&shell, 1, &format!("{test} --json")).0;
        let report = serde_json::from_str(&report).unwrap();
        if !repeat(&report).contains("...") {
            secrets.kept_by(&shell, 1, repeat(&report));
        }
        let (shown, _) = shell.expect(1, &format!("{test} --show-private --no-shrink"));
        assert!(secrets.found_in(shown.as_bytes()).is_some(), "{test}");
        assert_eq!(mode(&shell.path("report.xml")), 0o600);
        for name in ["report.xml", "cryptosim-failure.vcd"] {
            std::fs::remove_file(shell.path(name)).unwrap();
        }
    }

    let check =
        format!("test core.v {power} --exponent @d.txt -D CHECK --sim icarus --junit report.xml");
    shell.write(
        "report.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"cryptosim modexp\"/>",
    );
    assert_contains(&secrets.kept_by(&shell, 2, &check).1, "check at core.v:8 failed");
    let (_, shown) = shell.expect(2, &format!("{check} --show-private"));
    assert_eq!(secrets.found_in(shown.as_bytes()), Some("d"));
    secrets.kept_by(&shell, 0, "--version");
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn the_vectors_that_catch_a_mutant_are_as_secret_as_their_exponent() {
    let shell = super::beside("styles");
    shell.write("d.txt", "0xfedcba9876543211");
    let mutate = "mutate --core bus_modexp.toml --sim icarus --exponent @d.txt --count 1 --include uniform \
        --manner polite --mutants 500 --hunt 30";
    for json in ["", "--json"] {
        let report = shell.text(&format!("{mutate} {json}"));
        assert!(!report.contains("fedcba98") && !report.contains("18364758544493064721"));
        assert_eq!(mode(&shell.path("cryptosim-catchers.csv")), 0o600);
    }
}

fn base_point() -> String {
    let curve = cryptosim::ecc::Curve::named("P-256").unwrap();
    let (x, y) = curve.generator().coordinates().unwrap();
    format!("{x:#x},{y:#x}")
}
