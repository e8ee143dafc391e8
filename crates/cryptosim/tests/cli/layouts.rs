//! The layouts of the manual's table, each read as its test bench would read it.

use cryptosim::BigUint;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, hex, manual, number};

/// Writes the set of the manual's row that starts with `layout`.
fn from_manual(layout: &str) -> (Shell, Vec<Value>) {
    let page = manual("layouts.md");
    let row = page.lines().find(|line| line.starts_with(&format!("| {layout}"))).expect(layout);
    let flags = row.rsplit('`').nth(1).unwrap();
    let shell = Shell::new();
    let count = if flags.contains("--count") { "" } else { "--count 40" };
    let vectors = shell.vectors(&format!("{flags} {count}"));
    for name in shell.list("vectors") {
        assert!(shell.read(&format!("vectors/{name}")).ends_with('\n'));
    }
    (shell, vectors)
}

/// The values of `fields` in every vector, each as `words` words of `bits`, least significant first.
fn words(vectors: &[Value], fields: &[&str], words: usize, bits: usize) -> Vec<Vec<BigUint>> {
    let split = |value: BigUint| {
        (0..words).map(|word| (&value >> (word * bits)) % (BigUint::from(1u32) << bits)).collect()
    };
    vectors
        .iter()
        .flat_map(|vector| fields.iter().map(|&field| split(number(&vector[field]))))
        .collect()
}

/// The lines that are not comments, which must all be `digits` long.
fn lines(shell: &Shell, name: &str, digits: usize, radix: u32) -> Vec<BigUint> {
    let text = shell.read(&format!("vectors/{name}"));
    let parse = |line: &str| {
        assert_eq!(line.len(), digits, "{line}");
        BigUint::parse_bytes(line.as_bytes(), radix).unwrap()
    };
    text.lines().filter(|line| !line.starts_with("//")).map(parse).collect()
}

#[test]
fn whole_operands_a_line() {
    let (shell, vectors) = from_manual("Caliptra");
    let expected =
        words(&vectors, &["a", "b", "modulus", "n_prime_word", "result", "index"], 1, 384).concat();
    assert_eq!(shell.read("vectors/vectors.txt").lines().map(hex).collect::<Vec<_>>(), expected);
    assert_eq!(vectors[0]["r_bits"], 384 + 48);

    let (shell, vectors) = from_manual("NTNU");
    let messages = shell.read("vectors/messages.txt");
    let messages: Vec<_> = messages.lines().collect();
    let padded = |vector: &Value, field| format!("{:064x}", number(&vector[field]));
    assert_eq!(
        [messages[1], messages[3]],
        ["modulus", "exponent"].map(|it| padded(&vectors[0], it))
    );
    assert_eq!(messages[6..9], ["# COMMAND", "1", ""]);
    assert_eq!(messages[9..], vectors.iter().map(|it| padded(it, "base")).collect::<Vec<_>>());
    assert_eq!(lines(&shell, "result.txt", 64, 16), words(&vectors, &["result"], 1, 256).concat());

    let (shell, vectors) = from_manual("rsa256");
    for (name, field) in [("RSA_m", "base"), ("RSA_c", "result")] {
        let unpadded: Vec<_> = vectors.iter().map(|it| it[field].as_str().unwrap()).collect();
        assert_eq!(
            shell.read(&format!("vectors/{name}.txt")).lines().collect::<Vec<_>>(),
            unpadded
        );
    }
}

#[test]
fn memories_of_words() {
    let (shell, vectors) = from_manual("secworks");
    let values = words(&vectors, &["modulus", "base", "exponent", "result"], 9, 32);
    let highest_first: Vec<_> =
        values.into_iter().flat_map(|value| value.into_iter().rev()).collect();
    assert_eq!(lines(&shell, "vectors.memh", 8, 16), highest_first);

    let (shell, vectors) = from_manual("RSA4096_NEW");
    for (name, field, count) in
        [("n", "modulus", 32), ("t", "r2_mod_n", 32), ("nprime0", "n_prime_word", 1)]
    {
        assert_eq!(
            lines(&shell, &format!("{name}.memh"), 32, 16),
            words(&vectors, &[field], count, 128).concat()
        );
    }

    let (shell, vectors) = from_manual("hw-triple-weierstrass");
    let image = vectors.chunks(1).flat_map(|vector| {
        let rest = words(vector, &["r2_mod_n", "a", "b", "raw"], 16, 17);
        [words(vector, &["modulus"], 16, 17), words(vector, &["n_prime_word"], 1, 17), rest]
            .concat()
    });
    assert_eq!(lines(&shell, "vectors.memb", 17, 2), image.flatten().collect::<Vec<_>>());
    assert_eq!(vectors[0]["r_bits"], 16 * 17);
}

#[test]
fn named_values() {
    let (shell, vectors) = from_manual("IPECC");
    let block = |vector: &Value, names: &[(&str, &str)]| -> String {
        let line = |&(name, field): &_| format!("{name}=0x{:064x}\n", number(&vector[field]));
        names.iter().map(line).collect()
    };
    let curve = block(&vectors[0], &[("p", "modulus"), ("a", "a"), ("b", "b"), ("q", "order")]);
    let mut expected = format!("== NEW CURVE #0\nnn=256\n{curve}");
    for vector in &vectors {
        let names =
            [("Px", "x"), ("Py", "y"), ("k", "scalar"), ("kPx", "result_x"), ("kPy", "result_y")];
        expected += &format!("== TEST [k]P #0.{}\n{}", vector["index"], block(vector, &names));
    }
    assert_eq!(shell.read("vectors/ecc_vec_in.txt"), expected);

    let (shell, vectors) = from_manual("CrypTech modexpa7");
    let digits = format!("{:096x}", number(&vectors[39]["n_prime"]));
    let (high, low) = digits.split_at(32);
    let line = format!("localparam [383:0] V39_N_PRIME = {{\n 128'h{high},\n 256'h{low}}};");
    assert_contains(&shell.read("vectors/vectors.vh"), &line);
    assert_contains(
        &from_manual("CrypTech ecdsa256").0.read("vectors/vectors.vh"),
        "localparam [255:0] V0_RESULT_X",
    );

    let (_, vectors) = from_manual("tt09_rsa");
    assert_eq!(vectors[0]["r_bits"], 10);
}

#[test]
fn a_memory_of_whole_values_has_one_width_and_comments_can_go() {
    let shell = Shell::new();
    let vectors = shell.vectors(
        "--op modexp --bits 30 --format readmemh --no-split --comments off --exponent-bits 9",
    );
    assert!(!shell.read("vectors/vectors.memh").contains('/'));
    assert_eq!(
        lines(&shell, "vectors.memh", 8, 16),
        words(&vectors, &["modulus", "base", "exponent", "result"], 1, 32).concat()
    );
}

#[test]
fn a_name_that_would_not_compile_is_refused() {
    let shell = Shell::new();
    let set = |format: &str, name: &str| {
        format!(
            "vectors --op modadd --bits 8 --out out --force --format {format} --fields {name}=a,b"
        )
    };
    for name in ["int", "class", "uint64_t", "SIZE_MAX", "UINT_FAST8_WIDTH", "CRYPTOSIM_WORD_BITS"]
    {
        shell.refuses(&set("c", name), &format!("cannot have a field named {name}"));
    }
    for name in ["mod", "OUT", "context", "Std_Logic_Vector", "a_", "a__b"] {
        shell.refuses(&set("vhdl", name), &format!("cannot have a field named {name}"));
    }
    shell.refuses(&set("verilog", "B"), "two fields are named");
    for (format, name) in [("c", "Int"), ("c", "mod"), ("vhdl", "vectors"), ("verilog", "input")] {
        shell.text(&set(format, name));
    }
}

#[test]
fn a_separator_that_would_split_a_cell_is_refused() {
    let shell = Shell::new();
    let run = |separator: &str, flags: &str| {
        let set = format!("vectors --op montmul --bits 8 --out out --force --format csv {flags}");
        shell.command(&set).arg(format!("--separator={separator}")).output().unwrap()
    };
    for (separator, flags) in
        [(" ", ""), ("-", ""), ("\n", ""), ("\"", ""), ("_", "--fields a,r_inv")]
    {
        let output = run(separator, flags);
        assert_eq!(output.status.code(), Some(2));
        assert_contains(&String::from_utf8_lossy(&output.stderr), "would split a cell");
    }
    for (separator, flags, cells) in [(";", "", 6), (", ", "", 6), (" ", "--fields a,b", 2)] {
        assert!(run(separator, flags).status.success());
        let file = shell.read("out/vectors.csv");
        assert!(file.lines().all(|line| line.split(separator).count() == cells), "{file}");
    }
}
