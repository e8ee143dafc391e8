// Mult-Control: it sequences the array, and counts the bytes that come back from it.
module systolic_mult_control #(
    parameter UNITS = 128,  // without the top one
    parameter SLOT_BITS = 12,
    parameter RETURN_BITS = 9
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   start,
    input  wire                   leaving,
    output reg  [            2:0] state,
    output reg  [  SLOT_BITS-1:0] slot,
    output reg  [RETURN_BITS-1:0] returning,  // 1 + the byte leaving the array; 0 if none is
    output reg                    done
);
  `include "systolic_codes.vh"

  localparam [31:0] LAST_UNIT = UNITS - 1;
  localparam [31:0] LAST_ITERATE = 2 * (8 * UNITS + 3) - 1;
  localparam [31:0] BYTES = 2 * UNITS;
  localparam [31:0] LAST_DRAIN = BYTES - 1;

  wire [SLOT_BITS-1:0] last = state == ITERATE ? LAST_ITERATE[SLOT_BITS-1:0]
                            : state == UNLOAD ? 1
                            : state == DRAIN ? LAST_DRAIN[SLOT_BITS-1:0] : LAST_UNIT[SLOT_BITS-1:0];

  always @(posedge clk) begin
    if (state == UNLOAD && slot == 0) returning <= 1;
    else if (returning != 0) returning <= returning == BYTES[RETURN_BITS-1:0] ? 0 : returning + 1'b1;

    if (state == IDLE) begin
      if (start) {state, done} <= {LOAD_N, 1'b0};
    end else if (slot != last) slot <= slot + 1'b1;
    else begin
      slot <= 0;
      case (state)
        LOAD_N:  state <= LOAD_B;
        LOAD_B:  state <= ITERATE;
        ITERATE: state <= UNLOAD;
        UNLOAD:  state <= leaving ? DRAIN : ITERATE;
        default: {state, done} <= {IDLE, 1'b1};
      endcase
    end
    if (reset) {state, slot, returning, done} <= 0;
  end
endmodule
