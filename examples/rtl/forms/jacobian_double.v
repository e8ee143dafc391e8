// Doubles a point of BN254, y^2 = x^3 + 3, in Jacobian coordinates and in Montgomery form with R = 2^256.
module jacobian_double (
    input  wire [253:0] x, y, z,
    output wire [253:0] x_out, y_out, z_out
);
  localparam [253:0] P = 254'h30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47;
  localparam [255:0] N_PRIME = 256'hf57a22b791888c6bd8afcbd01833da809ede7d651eca6ac987d20782e4866389;

  function [253:0] add(input [253:0] u, input [253:0] v);
    add = 255'(u) + 255'(v) >= 255'(P) ? u + v - P : u + v;
  endfunction
  function [253:0] mul(input [253:0] u, input [253:0] v);
    reg [511:0] t;
    begin
      t   = 512'(u) * 512'(v);
      t   = t + 512'(256'(t[255:0] * N_PRIME)) * 512'(P);
      mul = t[511:256] >= 256'(P) ? t[509:256] - P : t[509:256];
    end
  endfunction

  wire [253:0] xx = mul(x, x), m = add(xx, add(xx, xx)), yy = mul(add(y, y), y);
  wire [253:0] s = mul(add(x, x), yy), y4 = mul(add(yy, yy), yy);
  assign x_out = add(mul(m, m), P - add(s, s));
  assign y_out = add(mul(m, add(s, P - x_out)), P - y4);
  assign z_out = mul(add(y, y), z);
endmodule
