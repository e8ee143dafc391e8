// result = a - b mod modulus, for a, b < modulus, a word at a time in one memory outside the core.
// The memory answers a clock after its address, and has a at 0, b at 16, the modulus at 32 and the
// result at 48. A first pass subtracts b; if that borrows, a second adds the modulus.
module memory_modsub #(
    parameter WORDS = 4  // at most 16
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        start,
    output wire        done,
    output wire [ 5:0] address,
    input  wire [31:0] read_data,
    output wire        write,
    output wire [31:0] write_data
);
  localparam [1:0] IDLE = 0, LEFT = 1, RIGHT = 2, STORE = 3;
  localparam [1:0] A = 0, B = 1, MODULUS = 2, RESULT = 3;

  reg [1:0] state;
  reg [3:0] word;
  reg [31:0] left;
  reg adds, carry;

  wire [32:0] sum = {1'b0, left} + {1'b0, adds ? read_data : ~read_data} + {32'b0, carry};
  wire [1:0] operand = state == LEFT && !adds ? A : state == RIGHT ? (adds ? MODULUS : B) : RESULT;
  assign {address, write, write_data, done} = {operand, word, state == STORE, sum[31:0], state == IDLE};

  always @(posedge clk)
    if (reset) state <= IDLE;
    else
      case (state)
        IDLE:  if (start) {state, word, adds, carry} <= {LEFT, 4'd0, 1'b0, 1'b1};
        LEFT:  state <= RIGHT;
        RIGHT: {state, left} <= {STORE, read_data};
        STORE:
        if (word < 4'(WORDS - 1)) {state, word, carry} <= {LEFT, word + 4'd1, sum[32]};
        else if (adds || sum[32]) state <= IDLE;
        else {state, word, adds, carry} <= {LEFT, 4'd0, 1'b1, 1'b0};
      endcase
endmodule
