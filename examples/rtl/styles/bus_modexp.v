// result = base^exponent mod modulus, in registers on a plain bus with a word at each address.
//
//   0x00  write 1 to start; bit 0 reads 1 when the core is idle
//   0x10  modulus    0x20  base    0x30  exponent    0x40  result
module bus_modexp #(
    parameter WORDS = 2  // at most 16
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        cs,
    input  wire        we,
    input  wire [ 7:0] address,
    input  wire [31:0] write_data,
    output wire [31:0] read_data
);
  localparam K = 32 * WORDS;
  localparam [1:0] IDLE = 0, SQUARE = 1, MULTIPLY = 2;

  reg [K-1:0] modulus, base, exponent, result;
  reg [1:0] state;
  reg start;
  integer place;
  wire [K-1:0] product;
  wire busy;

  shift_modmul #(.K(K)) multiplier (
      .clk, .reset, .start, .a(state == SQUARE ? result : base), .b(result), .n(modulus), .product, .busy
  );

  wire [3:0] register = address[7:4], word = address[3:0];
  assign read_data = register == 4 ? result[32*word+:32] : {31'b0, state == IDLE};

  always @(posedge clk) begin
    start <= 0;
    if (reset) state <= IDLE;
    else if (state == IDLE) begin
      if (cs && we)
        case (register)
          0: if (write_data[0]) {state, start, place, result} <= {SQUARE, 1'b1, 32'(K - 1), K'(1)};
          1: modulus[32*word+:32] <= write_data;
          2: base[32*word+:32] <= write_data;
          3: exponent[32*word+:32] <= write_data;
          default: ;
        endcase
    end else if (!start && !busy) begin
      result <= product;
      if (state == SQUARE && exponent[place]) {state, start} <= {MULTIPLY, 1'b1};
      else if (place == 0) state <= IDLE;
      else {state, start, place} <= {SQUARE, 1'b1, place - 32'd1};
    end
  end
endmodule
