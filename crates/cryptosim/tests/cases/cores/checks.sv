// result = a + b mod n. Its checks fail only until reset ends, and it prints what looks like a complaint.
// Each macro adds one that counts.
module dut #(parameter K = 16) (input logic clk, rst, start, input logic [K-1:0] a, b, n,
                                output logic [K-1:0] result, output logic done);
  logic [2:0] state;
  assign done = state[2];
  always @(posedge clk) begin
    state <= rst || done ? 1 : start || !state[0] ? state << 1 : state;
    if (start) result <= ((K + 1)'(a) + b) % n;
    assert (state == 1 || state == 2 || state == 4) else $fatal(1, "the state is not one-hot");
    if (start && a == 0) $display("ERROR: checks.sv:99: no error\n       Time: 1 Scope: dut\n%%Error: checks.sv:99: none");
    if (start && b == 0) $warning("b is zero");
`ifdef BARE
    if (start && a == b) begin $write("an unfinished line "); assert (0); end
`endif
`ifdef CASE
    if (start) unique case (a == b) 1'b0: ; endcase
`endif
  end
`ifdef INITIAL
  initial if (K < 32) $error("K is too small");
`endif
`ifdef STUCK
  logic is_ready = 0;
  always @(posedge clk) is_ready <= 0;
  always_comb assert (is_ready);
`endif
`ifdef CONSTANT
  always_comb assert (K >= 32);
`endif
  always @* if (state == 0) $stop;
  task is_live; assert (state != 0); endtask
  always @(posedge clk) is_live;
  int ones;
  always @* begin
    ones = 0;
    for (int place = 0; place < 3; place++) ones += state[place];
    assert (ones == 1);
  end
  logic [1:0] turns, due;
  always @(posedge clk) due <= rst ? 0 : due + 1;
  always @(posedge clk or posedge rst)
    if (rst) turns = 0;
    else begin assert (turns == due); turns = turns + 1; end
`ifdef TABLE
  logic [3:0] unused[0:1];
  initial $readmemh("nowhere.hex", unused);
`endif
endmodule
