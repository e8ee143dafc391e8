//! `run` on the accelerator and the engine.

use crate::shell::{Shell, assert_contains};

const TOY: &str = "run --arch accelerator --s 8 --modulus 3233 --exponent 17 --base 65";

#[test]
fn the_accelerator_traces_alike_in_both_modes_and_shows_its_blocks() {
    let shell = Shell::new();
    let [step, fast] =
        ["step", "fast"].map(|mode| shell.json(&format!("{TOY} --trace --mode {mode}")));
    assert_eq!((&step["trace"], &step["runs"]), (&fast["trace"], &fast["runs"]));
    assert_eq!(step["runs"][0]["result"], format!("{:x}", 2790));
    shell.text(&format!("{TOY} --wave out.vcd"));
    for scope in ["ser2par", "buffer_out", "processor0"] {
        assert_contains(&shell.read("out.vcd"), &format!("$scope module {scope} $end"));
    }
}

#[test]
fn impossible_systems_are_refused() {
    let shell = Shell::new();
    shell.write(
        "quick.toml",
        "block = [{ name = 'core', t_ck_ns = 2 }, { name = 'ram', t_ck_ns = 50, domain = 'slow' }]",
    );
    shell.write("flat.toml", shell.text("template --arch engine").replace(", each = true", ""));
    shell.write("bare.toml", shell.text("template"));
    for (line, message) in [
        ("run --arch engine --timing flat.toml", "each = true"),
        ("run --arch engine --timing flat.toml --cores 2", "each = true"),
        ("run --arch engine --timing bare.toml", "no capacity; give --cores or --area"),
        ("run --arch engine --mix 3,4,5 --requests 2", "more lengths"),
        ("run --arch engine --show-private", "--arch accelerator"),
        ("run --arch accelerator --timing quick.toml", "no valid Q"),
        ("run --arch engine --timing quick.toml", "give --cores"),
        ("run --arch engine --mix 3,4,5,6,7", "the key store is full at V = 4"),
        ("run --arch engine --cores 0", "from 1 to 1024"),
        ("run --arch engine --area 100", "raise --area"),
        ("run --arch engine --requests 0", "--requests 1 or more"),
        ("run --arch engine --trace product", "--arch accelerator"),
        ("run --arch accelerator --keys 0", "--keys from 1"),
        ("run --arch serial --cores 2", "--arch engine"),
        ("vectors --arch engine --op modexp --out out", "--arch serial"),
    ] {
        shell.refuses(line, message);
    }
}

#[test]
fn a_batch_that_says_little_about_the_engine_says_so() {
    let shell = Shell::new();
    let idle = shell.text("run --arch engine --requests 1");
    assert_contains(&idle, "limited by the requests");
    assert!(!idle.contains("64.28"), "{idle}");
    assert_contains(&shell.text("run --arch engine --requests 15"), "published 64.28");
    let (_, notes) = shell.expect(0, "run --arch engine --mix 3 --cores 256 --requests 512");
    assert_contains(&notes, "settles only from --requests 10240");
}
