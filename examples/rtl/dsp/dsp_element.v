// One processing element. `x`, `product` and `sum` are the registers of a DSP block.
// A token is {is_first, is_last, op}. Stage 0 of a shift register is the newest.
module dsp_element #(
    parameter S = 17,
    parameter DEPTH = 3
) (
    input  wire           clk,
    input  wire           reset,
    input  wire           is_fed,      // the bus of Y gives it a product's first row
    input  wire [    2:0] bus_op,
    input  wire [  S-1:0] bus_y,
    input  wire [  S-1:0] bus_a,
    input  wire           bus_is_last,
    input  wire [    2:0] op_in,       // from the element before
    input  wire [  S-1:0] y_in,
    input  wire [  S-1:0] t_in,
    output wire [    2:0] op_out,
    output wire [  S-1:0] y_out,
    output wire [  S-1:0] t_out,
    output wire           has_result   // t_out is a word of the product
);
  `include "dsp_codes.vh"
  localparam STAGES = 2 * DEPTH + 3, T_STAGES = 2 * DEPTH - 1;
  localparam [S-1:0] ZERO = 0;

  reg [5*STAGES-1:0] tokens;
  (* mem2reg *)
  reg [S-1:0] ys[0:STAGES-1];
  (* mem2reg *)
  reg [S-1:0] ts[0:T_STAGES-1];
  reg [S-1:0] a;
  reg is_last;
  reg [S-1:0] q;
  reg [S-1:0] u;
  reg [S-1:0] carry;
  reg [S-1:0] x;  // at depth 3
  reg [2*S-1:0] product;  // from depth 2
  reg [2*S-1:0] sum;

  wire [2:0] op = is_fed ? bus_op : op_in;
  wire [4:0] token = op == IDLE ? 5'b0 : {is_fed, op == OPEN ? bus_is_last : is_last, op};
  wire [S-1:0] y = is_fed ? bus_y : y_in;
  wire [S-1:0] low = sum[S-1:0], high = sum[2*S-1:S];

  wire [S-1:0] factor = op == MULTIPLY ? a : op == REDUCE ? q : op == OPEN ? bus_a
                      : op == QUOTIENT || op == CLEAR ? low : ZERO;
  wire [2*S-1:0] multiplied = DEPTH == 3 ? x * ys[0] : factor * y;

  /* verilator lint_off UNUSEDSIGNAL */
  wire [4:0] adding = DEPTH == 1 ? token : tokens[5*(DEPTH>1?DEPTH-2 : 0)+:5];
  wire [4:0] summed = tokens[5*(DEPTH-1)+:5], leaving = tokens[5*(STAGES-1)+:5];
  /* verilator lint_on UNUSEDSIGNAL */
  wire is_chained = adding[2:1] == MULTIPLY[2:1];  // MULTIPLY or REDUCE
  wire [S-1:0] t = adding[4] ? ZERO : adding[2:0] == OPEN ? t_in : ts[T_STAGES-1];
  wire [S-1:0] addend = adding[2:0] == REDUCE ? low : adding[2:0] == MULTIPLY || adding[2:0] == OPEN ? t
                      : adding[2:0] == CLEAR ? u : adding[2:0] == TOP ? high : ZERO;

  assign op_out = leaving[3] ? IDLE : leaving[2:0];
  assign y_out = leaving[3] ? ZERO : ys[STAGES-1];
  assign t_out = low;
  assign has_result = summed[3] && (summed[2:0] == REDUCE || summed[2:0] == TOP);

  integer stage;
  always @(posedge clk)
    if (reset) begin
      tokens <= 0;
      for (stage = 0; stage < STAGES; stage = stage + 1) ys[stage] <= 0;
      for (stage = 0; stage < T_STAGES; stage = stage + 1) ts[stage] <= 0;
      a <= 0;
      is_last <= 0;
      q <= 0;
      u <= 0;
      carry <= 0;
      x <= 0;
      product <= 0;
      sum <= 0;
    end else begin
      tokens <= {tokens[5*(STAGES-1)-1:0], token};
      ys[0] <= y;
      ts[0] <= t_in;
      for (stage = 1; stage < STAGES; stage = stage + 1) ys[stage] <= ys[stage-1];
      for (stage = 1; stage < T_STAGES; stage = stage + 1) ts[stage] <= ts[stage-1];
      x <= factor;
      product <= multiplied;
      // Bit 2 of the code says that the carry goes in.
      if (adding[2:0] != IDLE)
        sum <= (DEPTH == 1 ? multiplied : product) + {ZERO, addend} + {ZERO, adding[2] ? carry : ZERO};
      if (is_chained || op == QUOTIENT) carry <= high;
      if (op == OPEN) a <= bus_a;
      if (op == OPEN) is_last <= bus_is_last;
      if (op == QUOTIENT) u <= low;
      if (op == CLEAR) q <= low;
    end
endmodule
