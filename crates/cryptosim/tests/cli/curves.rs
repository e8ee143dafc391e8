//! `run`, `vectors` and `check` on elliptic curves.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains, key_file, manual, number};

/// 28 points, among them (0, 1) and (4, 0).
const TOY: &str = "p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1\n";

fn with_toy() -> Shell {
    let shell = Shell::new();
    shell.write("toy.toml", TOY);
    shell
}

#[test]
fn a_run_gives_the_point_and_counts_the_precomputation_apart() {
    let shell = with_toy();
    let run = |flags: &str| {
        shell.json(&format!("run --arch ecc --curve toy.toml {flags}"))["runs"][0].take()
    };
    let (comb, ladder) = (run("--scalar 2"), run("--scalar 2 --algorithm LADDER"));
    assert_eq!([&comb["result"], &ladder["result"]], [&json!({"x": "7", "y": "c"}); 2]);
    assert!(comb["precompute_cycles"].as_u64() > Some(0) && ladder["precompute_cycles"] == 0);
    assert_eq!(run("--scalar 2 --point 4,0 --memory central")["result"], "infinity");
    assert_eq!(run("--scalar 2 --mode fast")["phases"], comb["phases"]);
}

#[test]
fn a_bad_curve_or_point_is_refused_with_its_cause() {
    let shell = with_toy();
    for (old, new, message) in [
        ("p = 23", "p = 21", "line 1: p is composite"),
        ("a = 1\nb = 1", "a = 0\nb = 0", "singular"),
        ("gy = 10", "gy = 11", "not on the curve"),
        ("n = 28", "n = 27", "line 6: n is not the order"),
        ("h = 1\n", "", "h"),
    ] {
        shell.write("bad.toml", TOY.replace(old, new));
        shell.refuses("run --arch ecc --curve bad.toml", message);
        shell.refuses("vectors --op point-add --out out --curve bad.toml", "bad.toml");
    }
    shell.write("rsa.pem", key_file("pkcs1.pem"));
    for (line, message) in [
        ("run --arch ecc --curve toy.toml --point 3,11", "not on toy.toml"),
        ("run --arch ecc --curve P-257", "P-256"),
        ("run --arch ecc --key rsa.pem", "RSA"),
        ("run --arch ecc --multipliers 17", "from 1 to 16"),
        ("run --arch ecc --modulus 23 --exponent 3", "--modulus is for the RSA designs"),
        ("run --arch serial --scalar 2", "--scalar is for"),
        ("vectors --out out --op montmul --arch ecc", "has no montmul"),
        ("vectors --out out --op point-add --arch serial", "has no point-add"),
        ("vectors --out out --op point-add --bits 64", "give --curve"),
    ] {
        shell.refuses(line, message);
    }
}

#[test]
fn a_run_can_be_watched_and_exported() {
    let shell = with_toy();
    shell.text("run --arch ecc --curve toy.toml --wave out.vcd --export out.memh");
    assert_contains(&shell.read("out.vcd"), "$scope module lane1 $end");
    assert_contains(&shell.read("out.memh"), "MULTIPLIERS = 2");
}

#[test]
fn sets_reach_every_corner_that_their_curve_has() {
    let (shell, page) = (Shell::new(), manual("vectors.md") + &manual("deep.md"));
    for op in ["scalar-mult", "point-add", "point-double"] {
        for curve in ["secp160r1", "P-256"] {
            let manifest = shell
                .json(&format!("vectors --op {op} --curve {curve} --count 90 --out out --force"));
            let corners = &manifest["corners"];
            assert_eq!(
                [&corners["not_found"], &corners["left_out"]],
                [&json!([]); 2],
                "{op} {curve}"
            );
            for tag in ["reached", "impossible"]
                .iter()
                .flat_map(|it| corners[it].as_object().unwrap().keys())
            {
                assert_contains(&page, &format!("`{tag}`"));
            }
        }
    }
}

#[test]
fn a_toy_curve_is_taken_whole_and_obeys_the_group_law() {
    let vectors = with_toy().vectors("--op point-add --curve toy.toml --count 784 --arch ecc");
    let point = |vector: &Value, names: [&str; 3]| {
        names.map(|name| i64::try_from(number(&vector[name])).unwrap())
    };
    let mut pairs = BTreeSet::new();
    for vector in &vectors {
        let [p, q] =
            [["x", "y", "infinity"], ["x2", "y2", "infinity2"]].map(|it| point(vector, it));
        let [x, y, is_infinity] = point(vector, ["result_x", "result_y", "result_infinity"]);
        assert_eq!(vector["result"] == "infinity", is_infinity == 1);
        if p[2] + q[2] + is_infinity == 0 {
            // P, Q and -(P + Q) lie on one line.
            assert_eq!(((q[1] - p[1]) * (x - p[0]) + (y + p[1]) * (q[0] - p[0])) % 23, 0);
        }
        pairs.insert((p, q));
    }
    assert_eq!(pairs.len(), 28 * 28);
}

#[test]
fn the_comb_tags_are_what_the_processor_meets() {
    let shell = Shell::new();
    let exception = |scalar: &Value| {
        let report = shell.json(&format!("run --arch ecc --mode fast --scalar {}", number(scalar)));
        report["runs"][0]["phases"]["exception"].as_u64().unwrap()
    };
    let [equal, ordinary] = ["comb-adds-equal", "random"].map(|tag| {
        exception(
            &shell.vectors(&format!("--op scalar-mult --include {tag} --count 1"))[0]["scalar"],
        )
    });
    // Only equal points make the exception run a doubling.
    assert!(ordinary < 3154 && equal > 3154, "{ordinary} {equal}");
}

#[test]
fn check_reads_points_and_names_the_wrong_coordinate() {
    let shell = Shell::new();
    let vectors = shell.vectors(
        "--op point-double --arch ecc --count 20 --format readmemh --fields result_x,result_y",
    );
    let rows = |head: &str, form: &str| {
        let fill = |vector: &Value| {
            let [x, y] = ["result_x", "result_y"].map(|name| vector[name].as_str().unwrap());
            form.replace('X', x).replace('Y', y).replace('C', &vector["cycles"].to_string()) + "\n"
        };
        head.to_owned() + &vectors.iter().map(fill).collect::<String>()
    };
    for results in [
        rows("", "X\nY"),
        rows("", "X Y"),
        rows("", "X Y C"),
        rows("", "done: result_y = Y, result_x = X, cycles = C"),
        rows("result_y;result_x\n", "Y;X"),
        shell.read("vectors/vectors.jsonl"),
        shell.read("vectors/vectors.memh"),
    ] {
        shell.write("results", results);
        assert_contains(&shell.text("check vectors results"), "PASS: all 20");
    }
    let [p, y] = ["modulus", "result_y"].map(|name| number(&vectors[0][name]));
    shell
        .write("results", rows("", "X Y").replacen(&format!("{y:x}"), &format!("{:x}", p - &y), 1));
    let report: Value =
        serde_json::from_str(&shell.expect(1, "check vectors results --json").0).unwrap();
    assert_eq!(
        [&report["failures"][0]["field"], &report["failures"][0]["cause"]],
        ["result_y", "negated"]
    );
    shell.write("results", rows("", "result_x=X result_y=Y result_infinity=0"));
    assert_contains(&shell.expect(1, "check vectors results").0, "result_infinity 1");
    for (form, message) in [
        ("result_x=X result_y=Y got_x=1 got_y=2", "could be the core's"),
        ("X", "a point needs two"),
    ] {
        shell.write("results", rows("", form));
        shell.refuses("check vectors results", message);
    }
    shell.write("results", rows("", "result_x = X"));
    shell.refuses("check vectors results", "give a result_y with every result_x");
}

#[test]
fn a_negated_point_is_named_even_where_a_toy_field_wraps() {
    let shell = with_toy();
    let negated = |vector: &Value| {
        let [x, y] = ["result_x", "result_y"].map(|name| number(&vector[name]));
        format!("result_x={x:x} result_y={:x}\n", (23u32 - y) % 23u32)
    };
    let vectors = shell.vectors("--op scalar-mult --curve toy.toml --count 80");
    shell.write("results", vectors.iter().map(negated).collect::<String>());
    let report: Value =
        serde_json::from_str(&shell.expect(1, "check vectors results --json").0).unwrap();
    let failures = report["failures"].as_array().unwrap();
    assert!(failures.len() > 20 && failures.iter().all(|it| it["cause"] == "negated"), "{report}");
}
