//! Right cores of each style, which add 16-bit numbers modulo a third.

use super::interpreter::{Model, Signals};

#[derive(Clone, Copy)]
pub(super) struct Core {
    /// The inputs, `>`, and the outputs. A width follows a colon.
    pub(super) ports: &'static str,
    pub(super) file: &'static str,
    pub(super) model: Model,
}

pub(super) fn sum(it: &Signals, [a, b, n]: [&str; 3]) -> u128 {
    (it[a] + it[b]).checked_rem(it[n]).unwrap_or(0)
}

pub(super) const PORTS: [&str; 3] = ["a", "b", "n"];
const REGISTERS: [&str; 3] = ["x", "y", "m"];

/// The changes of a core that takes its operands when it `starts`, and has `left` at 1 in its last of 5 clocks.
pub(super) fn count_down(it: &Signals, starts: bool) -> Vec<(&'static str, u128)> {
    match (it.is("rst"), starts) {
        (true, _) => vec![("left", 0)],
        (_, true) => vec![("left", 5), ("sum", sum(it, PORTS))],
        _ => vec![("left", it["left"].saturating_sub(1))],
    }
}

/// `done` is a pulse.
pub(super) const PULSE: Core = Core {
    ports: "clk rst start a:16 b:16 n:16 > result:16 done busy",
    file: "",
    model: Model {
        wires: |it| vec![("busy", it.is("left").into()), ("result", it["sum"])],
        edge: |it| {
            let done = ("done", (it["left"] == 1 && !it.is("rst")).into());
            [count_down(it, it.is("start") && !it.is("left")), vec![done]].concat()
        },
    },
};

/// `done` stays up until two clocks into the next job.
pub(super) const LEVEL: Core = Core {
    model: Model {
        edge: |it| {
            let is_done = it["left"] == 1 || it.is("done") && it["left"] != 4;
            [count_down(it, it.is("start")), vec![("done", (is_done && !it.is("rst")).into())]]
                .concat()
        },
        ..PULSE.model
    },
    ..PULSE
};

pub(super) const TRANSFER: Core = Core {
    ports: "clk rst in_valid out_ready a:16 b:16 n:16 > result:16 in_ready out_valid",
    file: "",
    model: Model {
        wires: |it| {
            vec![
                ("in_ready", (!it.is("left") && !it.is("out_valid")).into()),
                ("result", it["sum"]),
            ]
        },
        edge: |it| {
            let is_valid = it["left"] == 1 || it.is("out_valid") && !it.is("out_ready");
            let valid = ("out_valid", (is_valid && !it.is("rst")).into());
            [count_down(it, it.is("in_valid") && it.is("in_ready")), vec![valid]].concat()
        },
    },
};

pub(super) const PIPELINE: Core = Core {
    ports: "clk rst in_valid a:16 b:16 n:16 > result:16 out_valid",
    file: "handshake = { latency = 3 }",
    model: Model {
        wires: |it| vec![("out_valid", it["valid"] >> 2 & 1)],
        edge: |it| {
            let valid = if it.is("rst") { 0 } else { (it["valid"] << 1 | it["in_valid"]) & 7 };
            vec![("valid", valid), ("s1", sum(it, PORTS)), ("s2", it["s1"]), ("result", it["s2"])]
        },
    },
};

/// A byte is shifted into one of three numbers, the high one first.
fn shift_in(it: &Signals, number: u128, byte: u128) -> (&'static str, u128) {
    let register = REGISTERS[number as usize % 3];
    (register, (it[register] << 8 | byte) & 0xffff)
}

fn sum_byte(it: &Signals, place: u128) -> u128 {
    sum(it, REGISTERS) >> (8 - 8 * (place & 1)) & 0xff
}

const ON_A_BUS: &str = "word_order = 'msw-first'
    recipe = [{write = 0, value = 'a'}, {write = 2, value = 'b'}, {write = 4, value = 'modulus'},
        {poll = 8, mask = 0x80}, {read = 6, value = 'result'}]";

fn register(it: &Signals, address: u128) -> u128 {
    if address == 8 { 0xc0 } else { sum_byte(it, address) }
}

/// Each access waits a clock.
pub(super) const APB: Core = Core {
    ports: "clk rst psel penable pwrite paddr:4 pwdata:8 > prdata:8 pready",
    file: ON_A_BUS,
    model: Model {
        wires: |it| vec![("prdata", register(it, it["paddr"]) * it["pready"])],
        edge: |it| {
            let is_access = it.is("psel") && it.is("penable");
            let writes = is_access && it.is("pready") && it.is("pwrite");
            let write = writes.then(|| shift_in(it, it["paddr"] / 2, it["pwdata"]));
            write.into_iter().chain([("pready", (is_access && !it.is("pready")).into())]).collect()
        },
    },
};

pub(super) const AXI: Core = Core {
    ports: "clk rst awaddr:4 awvalid wdata:8 wvalid bready araddr:4 arvalid rready \
        > awready wready bvalid arready rdata:8 rvalid",
    file: ON_A_BUS,
    model: Model {
        wires: |it| {
            let writes = u128::from(it.is("awvalid") && it.is("wvalid") && !it.is("bvalid"));
            vec![("awready", writes), ("wready", writes), ("arready", 1 - it["rvalid"])]
        },
        edge: |it| {
            let reads = it.is("arvalid") && it.is("arready");
            let stays = |valid, ready| it.is(valid) && !it.is(ready) && !it.is("rst");
            let mut changes = vec![
                ("bvalid", (it.is("wready") || stays("bvalid", "bready")).into()),
                ("rvalid", (reads || stays("rvalid", "rready")).into()),
            ];
            changes.extend(it.is("wready").then(|| shift_in(it, it["awaddr"] / 2, it["wdata"])));
            changes.extend(reads.then(|| ("rdata", register(it, it["araddr"]))));
            changes
        },
    },
};

/// Six bytes go in, and two come out.
pub(super) const STREAM: Core = Core {
    ports: "clk rst in_valid in_data:8 out_ready > in_ready out_valid out_data:8",
    file: "word_order = 'msw-first'
        recipe = [{send = {in_data = 'a'}}, {send = {in_data = 'b'}}, {send = {in_data = 'modulus'}},
            {receive = {out_data = 'result'}}]",
    model: Model {
        wires: |it| {
            let gives = u128::from(it["i"] >= 6);
            vec![("in_ready", 1 - gives), ("out_valid", gives), ("out_data", sum_byte(it, it["i"]))]
        },
        edge: |it| match (it.is("in_valid") && it.is("in_ready"), it.is("out_valid") && it.is("out_ready")) {
            _ if it.is("rst") => vec![("i", 0)],
            (true, _) => vec![("i", it["i"] + 1), shift_in(it, it["i"] / 2, it["in_data"])],
            (_, gives) => vec![("i", (it["i"] + u128::from(gives)) % 8)],
        },
    },
};

/// It reads the addresses 0 to 2, and writes address 3.
pub(super) const MEMORY: Core = Core {
    ports: "clk rst start read_data:16 > done address:2 write write_data:16",
    file: "[[memory]]
        address = 'address'
        read_data = 'read_data'
        write = 'write'
        write_data = 'write_data'
        holds = { a = 0, b = 1, modulus = 2, result = 3 }",
    model: Model {
        wires: |it| {
            let [write, done] = [5, 6].map(|step| (it["i"] == step).into());
            let address = it["i"].clamp(1, 4) - 1;
            vec![
                ("address", address),
                ("write", write),
                ("done", done),
                ("write_data", sum(it, REGISTERS)),
            ]
        },
        edge: |it| {
            let step = if it.is("rst") {
                0
            } else {
                (it["i"] + u128::from(it.is("i") || it.is("start"))) % 7
            };
            let taken = (2..5)
                .contains(&it["i"])
                .then(|| (REGISTERS[it["i"] as usize - 2], it["read_data"]));
            taken.into_iter().chain([("i", step)]).collect()
        },
    },
};
