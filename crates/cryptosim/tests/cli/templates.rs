//! Layouts that the user writes: `--template`.

use crate::shell::{Shell, case_file, manual, number};

/// Two sums. One operand is too wide for Jinja's own integers.
const SUMS: &str = "--op modadd --curve P-256 --operands cases --template bench.txt.j2";

fn with_template(text: &str) -> Shell {
    let shell = Shell::new();
    shell.write("cases", format!("0x1234 1\n0x1{} 0\n", "0".repeat(50)));
    shell.write("bench.txt.j2", text);
    shell
}

fn render(text: &str) -> String {
    let shell = with_template(text);
    shell.vectors(SUMS);
    shell.read("vectors/bench.txt")
}

#[test]
fn a_template_sees_the_set_and_spells_numbers_of_any_size() {
    assert_eq!(render("{{ op }} {{ bits }} {{ count }} {{ widths.a }}\n"), "modadd 256 2 256\n");
    let each = |body: &str| render(&format!("{{% for v in vectors %}}{body};{{% endfor %}}"));
    assert_eq!(each("{{ v.result | hex }}"), format!("1235;1{};", "0".repeat(50)));
    assert_eq!(
        each("{{ v.b | hex(9) }} {{ v.b | bin(3) }} {{ v.b | pad(2) }}"),
        "001 001 01;000 000 00;"
    );
    assert_eq!(each("{{ v.a | words(100, 256) | map('hex') | join(' ') }}"), "1234 0 0;0 0 1;");
    assert_eq!(
        each("{{ v.a }}"),
        "4660;1606938044258990275541962092341162602522202993782792835301376;"
    );
    assert_eq!(each("{{ 1 if v.a > 5000 else 0 }}{{ 1 if v.a < v.modulus else 0 }}"), "01;11;");
    assert_eq!(each("{{ 1 if v.a == v.result else 0 }}{{ 1 if v.a else 0 }}"), "01;11;");
    assert_eq!(
        each("{{ 1 if 'operand-zero' in v.tags else 0 }}{{ 1 if loop.last else 0 }}"),
        "00;11;"
    );
}

#[test]
fn parity_and_literals_are_right_for_long_numbers() {
    let shell = Shell::new();
    for name in ["parity.txt.j2", "literal.txt.j2"] {
        shell.write(name, case_file(&format!("templates/{name}")));
    }
    shell.vectors("--op modmul --curve P-256 --count 1 --template parity.txt.j2");
    let parity = shell.read("vectors/parity.txt").to_lowercase();
    assert_eq!(parity, "n ends in f: odd=true even=false number=true by1=true\n");
    let (top, n) = (1u128 << 127, u128::MAX);
    shell.vectors(&format!("--op modmul --case modulus={n},a={top},b=1 --template literal.txt.j2"));
    let literal = shell.read("vectors/literal.txt").to_lowercase();
    assert_eq!(literal, format!("{top:x} equal=true less=true\n"));
}

#[test]
fn a_template_with_a_montgomery_constant_gets_odd_moduli() {
    let shell = with_template("{% for v in vectors %}{{ v.r2_mod_n }}\n{% endfor %}");
    let vectors = shell.vectors("--op modadd --bits 16 --template bench.txt.j2");
    assert_eq!(shell.read("vectors/bench.txt").lines().count(), vectors.len());
}

#[test]
fn the_manifest_holds_the_template() {
    let shell = with_template("\u{feff}{% for v in vectors %} \r\n{{ v.b }}\r\n{% endfor %}\t\r\n");
    shell.vectors(SUMS);
    shell.write("bench.txt.j2", "another");
    shell.text("vectors --from vectors --out again");
    assert_eq!(shell.read("again/bench.txt"), "1\n0\n");

    let manifest = shell.read("vectors/manifest.json");
    shell.write("vectors/manifest.json", manifest.replace("\"bench.txt\"", "\"../bench.txt\""));
    shell.refuses("vectors --from vectors --out new", "cannot make a file named");
}

#[test]
fn a_failing_template_is_refused_with_its_line_and_leaves_nothing() {
    let first = "{% set v = vectors | first %}\n";
    for (text, cause) in [
        ("{% for %}", "line 2: syntax error"),
        ("\n{{ v.nope }}", "line 3: undefined value"),
        ("{{ v.a | nope }}", "line 2: unknown filter"),
        ("{{ v.a | hex(8) }}", "line 2: a number of 13 bits does not fit 8 bits"),
        ("{{ v.a | words(0) }}", "line 2: a width is 1 to"),
        ("{{ v.modulus / 2 }}", "line 2: a floating-point number would round"),
        ("{{ fail('only modexp') }}", "line 2: only modexp"),
        ("{% include 'cases' %}", "line 2:"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "line 2: recursion limit"),
        (
            "{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}",
            "too many steps",
        ),
        (
            "{% set n = namespace(l=[1]) %}{% for i in range(24) %}{% set n.l = n.l + n.l %}{% endfor %}",
            "too many steps",
        ),
        ("{% for i in range(9999) %}{{ 'x' * 99999 }}{% endfor %}", "it writes more than"),
    ] {
        let (shell, command) =
            (with_template(&format!("{first}{text}")), format!("vectors --out new {SUMS}"));
        shell.refuses(&command, cause);
        shell.refuses(&command, "bench.txt.j2");
    }
    let shell = with_template(&"x".repeat((1 << 20) + 1));
    shell.refuses(&format!("vectors --out new {SUMS}"), "limit of 1 MiB");
    shell.write("bench.txt.j2", "\n");
    shell.refuses(&format!("vectors --out new {SUMS}"), "it is empty");
    shell.write("manifest.json.j2", "text");
    let small = "vectors --out new --op modadd --bits 8 --template";
    shell.refuses(&format!("{small} manifest.json.j2"), "two files would be named");
    shell.refuses(&format!("{small} ipec"), "none of ipecc, tfe4141");
    shell.refuses(&format!("{small} ipecc"), "IPECC has only");
}

#[test]
fn the_sample_template_works() {
    let (shell, page) = (Shell::new(), manual("layouts.md"));
    let text = page.split("```jinja\n").nth(1).unwrap().split("```").next().unwrap();
    shell.write("bench.txt.j2", text);
    let vectors = shell.vectors("--op montmul --bits 64 --count 2 --template bench.txt.j2");
    let a = u64::try_from(number(&vectors[1]["a"])).unwrap();
    let written = shell.read("vectors/bench.txt");
    assert!(written.starts_with("COUNT 2\n"), "{written}");
    assert_eq!(written.lines().nth(5).unwrap(), format!("A {:08X} {:08X}", a >> 32, a as u32));
}
