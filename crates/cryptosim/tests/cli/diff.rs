//! `diff` on our own waveforms, and on edited copies that stand for a user's.

use serde_json::{Value, json};

use crate::shell::{Shell, TOY, assert_contains};

pub(crate) fn diff(rest: &str) -> String {
    format!("{} --against {rest}", TOY.replacen("run", "diff", 1))
}

fn mismatch(shell: &Shell, rest: &str) -> Value {
    let output = shell.expect(1, &format!("{} --json", diff(rest))).0;
    serde_json::from_str::<Value>(&output).unwrap()["first_mismatch"].take()
}

/// A core's dump with its own names. Its clock falls on the edge, its outputs settle a tick later,
/// and its sum comes a cycle late. `edit` may change the sum of a cycle.
fn foreign(shell: &Shell, edit: impl Fn(usize, u64) -> String) {
    let trace = shell.json(&format!("{TOY} --trace cycle --signals z.sum,z.left"))["trace"].take();
    let values = |name: &str| -> Vec<u64> {
        let rows = trace.as_array().unwrap().iter();
        rows.map(|row| u64::from_str_radix(row[name].as_str().unwrap(), 16).unwrap()).collect()
    };
    let (sums, lefts) = (values("z.sum"), values("z.left"));
    let mut text = "$timescale 10 us $end $scope module tb $end $var wire 1 c ck $end $var wire 1 g go $end
        $var wire 1 r nrst $end $scope module sq $end $var reg 8 s acc [7:0] $end $var reg 12 l left [11:0] $end
        $upscope $end $upscope $end $enddefinitions $end
        #0 1c 1g 0r bx s bz l #5 0c #6 1r #10 1c #15 0c #16 0g\n".to_owned();
    for cycle in 0..=sums.len() {
        let sum = cycle.checked_sub(1).map_or("x".to_owned(), |cycle| edit(cycle, sums[cycle]));
        let (time, left) = (16 + 10 * cycle, lefts.get(cycle).unwrap_or(&0));
        text += &format!("#{time} b{sum} s b{left:b} l #{} 1c\n", time + 4);
        text += &if cycle < sums.len() { format!("#{} 0c\n", time + 9) } else { String::new() };
    }
    shell.write("core.vcd", text);
}

const MAP: &str = "clock = '!ck'\nstart = 'go'\nreset = '!nrst'\n[signals]\nz = 'sq'\n'z.sum' = { name = 'acc', latency = 1 }\n";

#[test]
fn our_own_waveforms_need_no_map() {
    let shell = Shell::new();
    shell.write("toy.toml", "p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1\n");
    let rsa = ["serial --s 8", "carry-save", "systolic", "accelerator"]
        .map(|arch| format!("--arch {arch} --bits 16 --op encrypt"));
    for job in rsa.into_iter().chain(["--arch ecc --curve toy.toml".to_owned()]) {
        for (file, window) in [
            ("a.vcd", ""),
            ("a.fst", ""),
            ("a.vcd", "--cycles 37..50"),
            ("a.fst", "--cycles 99..99"),
        ] {
            shell.text(&format!("run {job} --wave {file} {window}"));
            let report = shell.json(&format!("diff {job} --against {file} {window}"));
            assert_eq!([&report["first_mismatch"], &report["missing"]], [&Value::Null, &json!([])]);
        }
    }
}

#[test]
fn another_job_differs_at_once() {
    let shell = Shell::new();
    shell.text(&format!("{} --wave other.fst", TOY.replace("65", "64")));
    let first = mismatch(&shell, "other.fst");
    assert_eq!(
        [&first["cycle"], &first["signal"], &first["bits"]],
        [&json!(0), &json!("z.u"), &json!([0])]
    );
}

#[test]
fn a_map_covers_names_edges_and_latencies() {
    let shell = Shell::new();
    foreign(&shell, |_, sum| format!("{sum:b}"));
    for map in [
        MAP.to_owned(),
        MAP.replace("'z.sum'", "Z.sum")
            .replace("z = 'sq'", "z.left = 'tb/sq/left'")
            .replace('\n', "\r\n"),
    ] {
        shell.write("map.toml", map);
        assert_contains(
            &shell.text(&diff("core.vcd --map map.toml")),
            "PASS: the 2 compared signals, of the model's 35, agree on cycles 0 to 257",
        );
    }

    shell.refuses(
        &diff("core.vcd --map map.toml --signals z.sum,p.u"),
        "p.u is not in the waveform",
    );

    foreign(&shell, |cycle, sum| {
        if cycle < 100 { format!("{sum:b}") } else { format!("{:07b}x", (sum ^ 0x20) >> 1) }
    });
    let first = mismatch(&shell, "core.vcd --map map.toml --wave both.vcd");
    assert_eq!(
        [&first["cycle"], &first["bits"], &first["time_ns"]],
        [&json!(100), &json!([0, 5]), &json!(1025e4)]
    );
    assert_contains(first["position"].as_str().unwrap(), "loop: product 2, iteration");
    assert_contains(&shell.read("both.vcd"), "$scope module rtl $end");
    assert_eq!(shell.read("both.vcd").matches("\n#").count(), 2 * 25);
    shell.write("map.toml", format!("ignore = ['sum']\n{MAP}"));
    assert_eq!(shell.json(&diff("core.vcd --map map.toml"))["ignored"], json!(["z.sum", "p.sum"]));
}

#[test]
fn a_starter_map_lists_both_sides_and_works_as_it_is() {
    let shell = Shell::new();
    foreign(&shell, |_, sum| format!("{sum:b}"));
    shell.text(&diff("core.vcd --write-map new.toml"));
    assert_contains(&shell.read("new.toml"), "# \"z.sum\" = \"\" # 8 bits");
    assert_contains(&shell.read("new.toml"), "tb.sq.acc (8 bits)");
    shell.refuses(&diff("core.vcd --write-map new.toml"), "exists");
    shell.text(&format!("{TOY} --wave own.vcd"));
    shell.text(&diff("own.vcd --write-map own.toml"));
    assert_contains(&shell.text(&diff("own.vcd --map own.toml")), "the 35 compared");
}

#[test]
fn products_are_compared_across_designs() {
    let shell = Shell::new();
    shell.text(&format!("{TOY} --wave own.vcd"));
    let line = |exponent| {
        format!(
            "diff --arch carry-save --modulus 3233 --base 65 --exponent {exponent} --against own.vcd --valid product_valid --result p.u"
        )
    };
    assert_eq!(shell.json(&line(17))["products"], 7);
    assert_contains(&shell.expect(1, &line(21)).0, "product 3 of unit p is wrong");
    assert_contains(
        &shell.expect(1, &format!("{} --units p", line(3))).0,
        "product 2 of unit p is wrong",
    );
    shell.text(&format!("{TOY} --wave own.vcd --cycles ..200"));
    shell.refuses(&line(17), "ends before the job does, after 5 right products");
}

#[test]
fn a_waveform_that_cannot_be_compared_never_passes() {
    let shell = Shell::new();
    shell.text(&format!("{TOY} --wave own.vcd"));
    shell.text(&format!("{TOY} --wave own.fst"));
    shell.text(&format!("{TOY} --wave late.vcd --cycles 100.."));
    let (text, fst) = (shell.read("own.vcd"), std::fs::read(shell.path("own.fst")).unwrap());
    let (header, _) = text.split_once("#0\n").unwrap();
    let (before, after) = text.split_at(text.match_indices('#').nth(2 * 100).unwrap().0);
    let twice = "$scope module other $end $scope module z $end $var reg 8 ?? sum $end $upscope $end $upscope $end $enddefinitions";
    let cases: [(Vec<u8>, &str); 12] = [
        (
            format!("{before}$dumpoff xA $end\n{after}").into(),
            "pauses before the job does, and agrees up to cycle 99",
        ),
        (Vec::new(), "it is empty"),
        ("PASS".into(), "neither a VCD nor an FST"),
        (header.into(), "has no edge"),
        (text[..200].into(), "ends within its header"),
        (before.into(), "agrees up to cycle 99; dump more, or give --cycles 0..99"),
        (shell.read("late.vcd").into(), "does not hold cycle 0"),
        (format!("{before}#5\n{after}").into(), "runs backwards"),
        (format!("{text}#9999999\nb1 ???\n").into(), "no declared identifier"),
        (text.replace("$enddefinitions", twice).into(), "z.sum is ambiguous"),
        ("$var wire 1 ! clk $end $enddefinitions $end #0 1!".into(), "shares no signal"),
        (fst[..fst.len() / 2].into(), "FST file is damaged"),
    ];
    for (bytes, message) in cases {
        shell.write("bad", bytes);
        shell.refuses(&diff("bad"), message);
    }
    shell.refuses(&diff("own.vcd --wave own.vcd"), "it is an input");
    for (map, message) in [
        ("clok = 'clk'", "line 1: unknown field `clok`"),
        ("[signals]\n'z.sun' = 'a'", "line 2 of the map: the model has no z.sun"),
        ("[signals]\n'z.sum' = 'acc'", "the waveform has no acc"),
        ("[signals]\nz = 'typo'", "no signal of z under that name"),
        ("latency = 5000", "from -1024 to 1024"),
        ("ignore = ['*']", "shares no signal"),
        ("start = 'p.q'\njob = 999", "never starts"),
    ] {
        shell.write("map.toml", map);
        shell.refuses(&diff("own.vcd --map map.toml"), message);
    }
}
