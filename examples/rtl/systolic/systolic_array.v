// The line of 8-bit units. Each register is one wide vector with a field for every unit.
//
// A unit computes its byte of S <- (S + qN)/2 + aB. Squaring and multiplying alternate, so its own
// S comes back after two clocks, and bit 0 of the unit above after one. The top unit has no N and
// no B: it holds the two bits by which S outgrows the array inside the loop.
module systolic_array #(
    parameter UNITS = 129  // with the top one
) (
    input  wire        clk,
    // Loading, from the memories.
    input  wire        load_n,
    input  wire        load_b,
    input  wire [15:0] load_unit,
    input  wire [ 7:0] load_data,
    // What enters unit 0 and moves up one unit a clock.
    input  wire        a_in,
    input  wire        unload_in,     // move S to `result`, and clear it
    input  wire        takes_b_in,    // and make it the next B
    input  wire        takes_one_in,  // or make the next B one
    output wire [ 7:0] result_out
);
  reg [8*UNITS-1:0] n;
  reg [8*UNITS-1:0] b;
  reg [8*UNITS-1:0] s;
  reg [8*UNITS-1:0] s_delayed;
  reg [8*UNITS-1:0] result;
  /* verilator lint_off UNUSEDSIGNAL */  // nothing lies above the top unit's links
  reg [  UNITS-1:0] a;
  reg [  UNITS-1:0] q;
  reg [  UNITS-1:0] carry_n;
  reg [  UNITS-1:0] carry_b;
  reg [  UNITS-1:0] unload;
  reg [  UNITS-1:0] takes_b;
  reg [  UNITS-1:0] takes_one;
  /* verilator lint_on UNUSEDSIGNAL */

  assign result_out = result[7:0];

  // Each unit's inputs from the one below it.
  wire [UNITS-1:0] a_below = {a[UNITS-2:0], a_in};
  wire [UNITS-1:0] q_below = {q[UNITS-2:0], s_delayed[0]};
  wire [UNITS-1:0] carry_n_below = {carry_n[UNITS-2:0], 1'b0};
  wire [UNITS-1:0] carry_b_below = {carry_b[UNITS-2:0], 1'b0};
  wire [UNITS-1:0] unload_below = {unload[UNITS-2:0], unload_in};
  wire [UNITS-1:0] takes_b_below = {takes_b[UNITS-2:0], takes_b_in};
  wire [UNITS-1:0] takes_one_below = {takes_one[UNITS-2:0], takes_one_in};

  // {carry_n, carry_b, s} of one unit. The "box" bit is bit 8 of S + qN.
  function [9:0] iterate(input [7:0] own_s, input [7:0] q_n, input [7:0] a_b, input box, input [1:0] carries);
    /* verilator lint_off UNUSEDSIGNAL */  // the halving drops bit 0
    logic [8:0] first;
    /* verilator lint_on UNUSEDSIGNAL */
    begin
      first = {1'b0, own_s} + {1'b0, q_n} + {8'b0, carries[1]};
      iterate = {first[8], {1'b0, first[8] ^ box, first[7:1]} + {1'b0, a_b} + {8'b0, carries[0]}};
    end
  endfunction

  integer u;
  always @(posedge clk) begin
    for (u = 0; u < UNITS; u = u + 1)
      {carry_n[u], carry_b[u], s[8*u+:8]} <= iterate(
          s_delayed[8*u+:8], n[8*u+:8] & {8{q_below[u]}}, b[8*u+:8] & {8{a_below[u]}},
          u + 1 < UNITS && s[(8*u+8)%(8*UNITS)] ^ q_below[u] & n[(8*u+8)%(8*UNITS)], {carry_n_below[u], carry_b_below[u]});
    s_delayed <= s;
    result    <= {8'b0, result[8*UNITS-1:8]};
    a         <= a_below;
    q         <= q_below;
    unload    <= unload_below;
    takes_b   <= takes_b_below;
    takes_one <= takes_one_below;

    if (|unload_below)
      for (u = 0; u < UNITS; u = u + 1) begin
        if (unload_below[u]) {result[8*u+:8], s[8*u+:8], carry_n[u], carry_b[u]} <= {s_delayed[8*u+:8], 10'b0};
        if (takes_b_below[u]) b[8*u+:8] <= s_delayed[8*u+:8];
        if (takes_one_below[u]) b[8*u+:8] <= {7'b0, u == 0};
      end
    // The top unit is never loaded.
    if (load_n || load_b)
      for (u = 0; u < UNITS - 1; u = u + 1)
        if (load_unit == u[15:0]) begin
          if (load_n) n[8*u+:8] <= load_data;
          if (load_b) b[8*u+:8] <= load_data;
        end
  end

  // An idle array holds zeros, and every product leaves it so.
  initial begin
    {n, b, s, s_delayed, result} = 0;
    {a, q, carry_n, carry_b, unload, takes_b, takes_one} = 0;
  end
endmodule
