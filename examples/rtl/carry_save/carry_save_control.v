// The controller and register E.
module carry_save_control #(
    parameter K = 1024,
    parameter COUNT_BITS = 11,
    parameter E_BITS = K
) (
    input  wire                  clk,
    input  wire                  reset,
    input  wire                  write_exponent,
    input  wire                  write_data,
    input  wire                  start,
    input  wire [          16:0] exponent_bits,
    output reg  [           2:0] state,
    output reg  [COUNT_BITS-1:0] count,       // the iteration, or the slice that the carry has reached
    output wire                  ends_pass,
    output wire                  entering,
    output wire                  leaving,
    output wire                  closing,
    output wire                  multiplies,
    output reg                   p_pending,   // the P section holds a carry-save pair
    output reg                   done
);
  `include "carry_save_codes.vh"

  localparam [31:0] LAST = K + 4;

  reg [      16:0] product;
  reg [      16:0] last_product;
  reg [E_BITS-1:0] e;

  assign ends_pass  = count == LAST[COUNT_BITS-1:0];
  assign entering   = product == 0;
  assign leaving    = product == last_product;
  assign closing    = product > last_product;
  assign multiplies = entering || leaving || e[0];

  always @(posedge clk)
    if (reset) e <= 0;
    else if (write_exponent || state == ITERATE && ends_pass && !entering && !leaving)
      e <= {write_exponent && write_data, e[E_BITS-1:1]};

  always @(posedge clk) begin
    case (state)
      SWITCH: begin
        count <= {{(COUNT_BITS - 1) {1'b0}}, !count[0]};
        if (count[0]) state <= CONVERT;
      end
      CONVERT: begin
        count <= ends_pass ? 0 : count + 1'b1;
        if (ends_pass) {state, done} <= {closing ? IDLE : LOAD, closing};
      end
      LOAD: state <= CLEAR;
      CLEAR: {state, p_pending} <= {ITERATE, multiplies};
      ITERATE: begin
        count <= ends_pass ? 0 : count + 1'b1;
        if (ends_pass) {state, product} <= {SWITCH, product + 1'b1};
      end
      default:
      if (start) begin
        {product, p_pending, done} <= 0;
        last_product <= exponent_bits + 1'b1;
        state <= SWITCH;
      end
    endcase
    if (reset) {state, count, done} <= 0;
  end
endmodule
