// A CIOS Montgomery multiplier on one memory port, with one 16 x 16 hardware multiplier.
module ecc_multiplier #(
    parameter S = 5,
    parameter WORD_BITS = 3
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire                 start,
    input  wire [         35:0] slots,  // to, a, b
    output wire                 busy,
    output wire                 read,
    output wire                 write,
    output wire [         11:0] slot,
    output wire [WORD_BITS-1:0] word,
    output wire [         31:0] out,
    input  wire [         31:0] data
);
  `include "ecc_codes.vh"
  localparam [3:0] IDLE = 0, FETCH = 1, MULTIPLY = 2, QUOTIENT = 3, REDUCE = 4, TOP = 5;
  localparam [3:0] SUBTRACT = 6, DECIDE = 7, STORE = 8, STATUS = 9;
  localparam LAST_WORD = S - 1;
  localparam [WORD_BITS-1:0] LAST = LAST_WORD[WORD_BITS-1:0];

  reg [          3:0] state;
  reg [          3:0] beat;
  reg [WORD_BITS-1:0] outer;
  reg [WORD_BITS-1:0] inner;
  reg [         11:0] to;
  reg [         11:0] a;
  reg [         11:0] b;
  reg [         31:0] x;
  reg [         31:0] y;
  reg [         31:0] addend;
  reg [         63:0] sum;
  reg [         31:0] carry;
  reg [         32:0] top;     // t above its S words in memory
  reg                 borrow;  // of t - p; after DECIDE, whether t is the result

  wire accumulates = state == MULTIPLY || state == QUOTIENT || state == REDUCE;
  wire [32:0] difference = {1'b0, y} - {1'b0, data} - {32'b0, borrow};
  wire [15:0] x_half = beat[0] ? x[15:0] : x[31:16];
  wire [15:0] y_half = beat < 5 ? y[15:0] : y[31:16];
  wire [63:0] partial = {48'b0, x_half} * {48'b0, y_half};
  wire [WORD_BITS-1:0] next_inner = inner == LAST ? 0 : inner + 1'b1;

  assign busy = state != IDLE;
  assign read = accumulates || state == SUBTRACT ? beat < 2 : (state == FETCH || state == STORE) && beat == 0;
  // The reduction's lowest word is zero. Dropping it divides by 2^32.
  assign write = beat == 9 ? state == MULTIPLY || state == REDUCE && inner != 0
               : beat == 2 ? state == SUBTRACT : beat == 1 && (state == TOP || state == STORE);
  assign slot = accumulates ? (beat != 0 ? PARTIAL : state == MULTIPLY ? b : state == QUOTIENT ? P_PRIME : MODULUS)
              : state == FETCH ? a
              : state == SUBTRACT ? (beat == 0 ? PARTIAL : beat == 1 ? MODULUS : DIFFERENCE)
              : state == STORE ? (beat != 0 ? to : borrow ? PARTIAL : DIFFERENCE) : PARTIAL;
  assign word = state == FETCH ? outer : state == TOP ? LAST : state == REDUCE && beat == 9 ? inner - 1'b1 : inner;
  assign out = accumulates ? sum[31:0] : state == TOP ? top[31:0] : state == SUBTRACT ? difference[31:0] : data;

  always @(posedge clk) begin
    beat <= beat + 1'b1;
    case (state)
      FETCH: if (beat == 1) {x, state, beat} <= {data, MULTIPLY, 4'd0};
      MULTIPLY, QUOTIENT, REDUCE:
      case (beat)
        0: ;
        1: begin
          y   <= data;
          sum <= 0;
        end
        2: begin
          // t starts at zero, whatever the last product left in memory.
          addend <= state == QUOTIENT || state == MULTIPLY && outer == 0 ? 0 : data;
          if (state == QUOTIENT) begin
            x     <= data;
            top   <= top + {1'b0, carry};
            carry <= 0;
          end
        end
        3: sum <= sum + partial;
        4, 5: sum <= sum + (partial << 16);
        6: sum <= sum + (partial << 32);
        7: sum <= sum + {32'b0, addend};
        8: sum <= sum + {32'b0, carry};
        default: begin
          beat <= 0;
          if (state == QUOTIENT) {x, state} <= {sum[31:0], REDUCE};
          else begin
            carry <= sum[63:32];
            inner <= next_inner;
            if (inner == LAST) state <= state == REDUCE ? TOP : QUOTIENT;
          end
        end
      endcase
      TOP:
      if (beat == 0) begin
        top   <= top + {1'b0, carry};
        carry <= 0;
      end else begin
        top  <= top >> 32;
        beat <= 0;
        if (outer == LAST) state <= SUBTRACT;
        else {state, outer} <= {FETCH, outer + 1'b1};
      end
      SUBTRACT:
      if (beat == 1) y <= data;
      else if (beat == 2) begin
        {borrow, beat, inner} <= {difference[32], 4'd0, next_inner};
        if (inner == LAST) state <= DECIDE;
      end
      DECIDE: {borrow, state, beat} <= {borrow && top == 0, STORE, 4'd0};
      STORE:
      if (beat == 1) begin
        {beat, inner} <= {4'd0, next_inner};
        if (inner == LAST) state <= STATUS;
      end
      default: {state, beat} <= {IDLE, 4'd0};
    endcase
    if (start) begin
      {to, a, b} <= slots;
      {outer, top, borrow} <= 0;
      state <= FETCH;
    end
    if (reset) {state, beat, inner, carry} <= 0;
  end

  initial {state, outer, to, a, b, x, y, addend, sum, top, borrow} = 0;
endmodule
