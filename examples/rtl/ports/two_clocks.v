// a * b mod n for b < n. The handshake is on `clk`, and the multiplier on `core_clk`; a toggle crosses each way.
// The inputs are held until `done`. Like a vendor's primitive, it waits for the global reset in `glbl`.
`include "width.vh"
module two_clocks (
    input  wire              clk,
    input  wire              rst_n,
    input  wire              core_clk,
    input  wire              core_rst,
    input  wire              start,
    input  wire [`WIDTH-1:0] a,
    input  wire [`WIDTH-1:0] b,
    input  wire [`WIDTH-1:0] n,
    output wire [`WIDTH-1:0] product,
    output wire              done
);
  reg asked, answered, was_busy;
  reg [2:0] asking, answering;
  wire busy;
  assign done = ^answering[2:1];

  always @(posedge clk)
    if (!rst_n || glbl.GSR) {asked, answering} <= 0;
    else {asked, answering} <= {asked ^ start, answering[1:0], answered};

  always @(posedge core_clk)
    if (core_rst) {asking, answered, was_busy} <= 0;
    else {asking, answered, was_busy} <= {asking[1:0], asked, answered ^ (was_busy && !busy), busy};

  shift_modmul #(`WIDTH) multiplier (core_clk, core_rst, ^asking[2:1], a, b, n, product, busy);
endmodule
