//! A slave on each standard bus passes, and each fault that its bus can have is found.

use super::{beside, failure_with};

/// A fault is a text, what replaces it, and the rule that this breaks or else the kind of failure.
#[track_caller]
fn passes_but_with(top: &str, faults: &[[&str; 3]]) {
    let (shell, file) = (beside("buses"), format!("{top}.v"));
    let core = if top == "axi_stream" { top } else { "buses" };
    let test = format!("test --core {core}.toml --top {top} --sim icarus --count 30 --power-up x");
    assert_eq!(shell.json(&test)["passed"], true);
    for &[clean, changed, due] in faults {
        let smallest = failure_with(&shell, [&file, clean, changed], &test);
        assert_eq!(smallest.get("rule").unwrap_or(&smallest["kind"]), due, "{changed}");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn apb() {
    passes_but_with(
        "apb",
        &[
            ["PADDR > 6'h20", "PADDR >= 6'h20", "error-response"],
            ["is_access && PWRITE", "PENABLE && PWRITE", "value"],
        ],
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn ahb_lite() {
    passes_but_with(
        "ahb",
        &[
            ["hresp = 0", "hresp = address == 6'h1c", "error-response"],
            ["!starts_write, haddr", "!hwrite, haddr", "idle-wait"],
            ["hsel && htrans[1]", "htrans[1]", "idle-wait"],
            ["hsel && htrans[1]", "hsel", "idle-wait"],
            ["else if (hready)", "else if (hreadyout)", "idle-wait"],
            ["address, hwdata", "writes ? haddr : address, hwdata", "value"],
        ],
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn classic_wishbone() {
    passes_but_with(
        "wishbone",
        &[
            [" && !wb_ack_o", "", "stray-result"],
            ["is_access && wb_we_i", "wb_cyc_i && wb_we_i", "value"],
        ],
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn pipelined_wishbone() {
    passes_but_with(
        "pipelined_wishbone",
        &[
            [" && !o_wb_stall", "", "stray-result"],
            ["!i_reset && takes", "!i_reset && takes && !(i_wb_we && i_wb_data == 0)", "hung"],
        ],
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn tl_ul() {
    passes_but_with(
        "tlul",
        &[
            [" || tl_d_valid && !tl_d_ready", "", "hung"],
            ["tl_a_size, tl_a_source}", "tl_a_size, 1'b0, tl_a_source[2:0]}", "wrong-response"],
            ["{2'd0, reads,", "{3'd1,", "wrong-response"],
            ["tl_a_mask != 4'hf", "tl_a_address == 6'h14", "error-response"],
        ],
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn axi_stream() {
    passes_but_with(
        "axi_stream",
        &[
            ["else if (s_axis_tready)", "else", "dropped-valid"],
            ["s_axis_tlast};", "1'b0};", "wrong-last"],
        ],
    );
}
