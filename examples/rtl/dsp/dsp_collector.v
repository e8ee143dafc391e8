// It takes a product's words off the last row, and has them written a clock later.
module dsp_collector #(
    parameter S = 17,
    parameter M = 16,
    parameter WORD_BITS = 4
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire                 has_result,
    input  wire [        S-1:0] result,
    output reg                  valid,
    output reg  [        S-1:0] word,
    output reg  [WORD_BITS-1:0] address,
    output reg                  product_valid
);
  wire is_top = valid && address == WORD_BITS'(M - 1);

  always @(posedge clk)
    if (reset) {valid, word, address, product_valid} <= 0;
    else begin
      valid <= has_result;
      if (has_result) word <= result;
      if (valid) address <= is_top ? 0 : address + 1'b1;
      product_valid <= is_top;
    end
endmodule
