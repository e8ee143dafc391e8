// Exp-Control: it counts the products, and so addresses the exponent's bits.
module systolic_exp_control (
    input  wire        clk,
    input  wire        start,
    input  wire [16:0] exponent_bits,
    input  wire        ends_product,
    input  wire        exponent_bit,
    output wire [16:0] bit_address,
    output wire        entering,
    output wire        next_is_leaving,
    output wire        leaving,
    output reg         keeps_p  // the product on its way down replaces P
);
  reg [16:0] product;
  reg [16:0] last_product;

  assign bit_address     = product - 1'b1;
  assign entering        = product == 0;
  assign next_is_leaving = product + 1'b1 == last_product;
  assign leaving         = product == last_product;

  always @(posedge clk)
    if (start) begin
      {product, keeps_p} <= 0;
      last_product <= exponent_bits + 1'b1;
    end else if (ends_product) begin
      keeps_p <= entering || leaving || exponent_bit;
      if (!leaving) product <= product + 1'b1;
    end
endmodule
