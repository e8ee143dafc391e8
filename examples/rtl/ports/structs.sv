// Ports that are structs, unpacked arrays and random masks. The names need no core file.
typedef struct {
  logic valid;
  logic [31:0] a, b;
} request_t;

typedef struct packed {
  logic valid;
  logic [31:0] result;
} response_t;

// (a + b) mod n for a, b < n. The sum rests in its register under a mask.
module structs (
    input  logic        clk,
    input  logic        rst_n,
    input  request_t    request,
    input  logic [15:0] modulus[2],  // the low word first
    input  logic [31:0] random,
    output response_t   response
);
  logic valid;
  logic [31:0] masked, mask;
  wire [32:0] sum = 33'(request.a) + 33'(request.b), less = sum - {1'b0, modulus[1], modulus[0]};
  assign response = '{valid, masked ^ mask};

  always_ff @(posedge clk) begin
    valid  <= rst_n && request.valid;
    masked <= (less[32] ? sum[31:0] : less[31:0]) ^ random;
    mask   <= random;
  end
endmodule
