//! The operations without a Montgomery form, from the command to `check`.

use cryptosim::BigUint;

use crate::right::has;
use crate::shell::{Shell, assert_contains, hex, number};

fn prime_25519() -> BigUint {
    (BigUint::from(1u32) << 255) - 19u32
}

#[test]
fn each_is_in_every_layout_and_is_checked() {
    let sized = ["modmul --bits 32", "reduce --bits 32", "modinv --bits 32", "x25519"];
    for op in sized {
        let shell = Shell::new();
        let formats = "readmemh,readmemb,lines,verilog,vhdl,c,csv,nist";
        let vectors = shell.vectors(&format!("--op {op} --count 12 --format {formats}"));
        let mut results: Vec<_> = vectors.iter().map(|it| number(&it["result"])).collect();
        let longest = results.iter().max().unwrap();
        let low_word = longest.iter_u32_digits().next().unwrap();
        for ending in ["memh", "txt", "vh", "vhd", "h", "csv", "rsp"] {
            let text = shell.read(&format!("vectors/vectors.{ending}")).to_lowercase();
            assert_contains(&text, &format!("{low_word:08x}"));
        }
        assert_contains(&shell.read("vectors/vectors.memb"), &format!("{low_word:032b}"));

        let write = |results: &[BigUint]| {
            shell.write("found", results.iter().map(|it| format!("{it:#x}\n")).collect::<String>());
        };
        write(&results);
        shell.text("check vectors found");
        results[7] += 1u32;
        write(&results);
        shell.expect(1, "check vectors found");
    }
}

#[test]
fn an_even_modulus_is_refused_only_beside_a_montgomery_form() {
    let shell = Shell::new();
    for op in ["modadd", "modsub", "modmul", "modexp"] {
        let vectors = shell.vectors(&format!("--op {op} --modulus 1000 --count 5"));
        assert_eq!(vectors[4]["modulus"], "3e8");
        assert!(vectors[4].get("r2_mod_n").is_none());
    }
    let even = "vectors --out new --modulus 1000";
    shell.refuses(&format!("{even} --op montmul"), "odd");
    shell.refuses(&format!("{even} --op modexp --arch serial --s 4"), "odd");
    shell.refuses(&format!("{even} --op modmul --format csv --fields a,r2_mod_n"), "even modulus");
    let with_constants = "--op modmul --bits 24 --format lines --fields modulus,a,b,r2_mod_n";
    assert!(!shell.vectors(with_constants).iter().any(|it| has(it, "even-modulus")));
}

#[test]
fn curve_25519_is_a_modulus_and_x25519_works_on_it_alone() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modmul --curve 25519 --count 2");
    assert_eq!(number(&vectors[1]["modulus"]), prime_25519());
    shell.refuses("vectors --out new --op x25519 --curve P-256", "25519");
    shell.refuses("vectors --out new --op scalar-mult --curve 25519", "x25519");

    // RFC 7748, 5.2: one iteration from k = u = 9.
    shell.write("nine", "9\n");
    let vectors = shell.vectors("--op x25519 --point generator --operands nine");
    let result = hex("7930ae1103e8603c784b85b67bb897789f27b72b3e0b35a1bcd727627a8e2c42");
    assert_eq!(number(&vectors[0]["result"]), result);
}
