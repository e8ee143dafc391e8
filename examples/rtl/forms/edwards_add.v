// Adds two points of Ed25519 in extended coordinates: x = X/Z, y = Y/Z and T = XY/Z.
module edwards_add (
    input  wire [254:0] x1, y1, z1, t1,
    input  wire [254:0] x2, y2, z2, t2,
    output wire [254:0] x3, y3, z3, t3
);
  localparam [254:0] P = -255'd19;
  localparam [254:0] D = 255'h52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3;

  function [254:0] mul(input [254:0] u, input [254:0] v);
    mul = 255'(510'(u) * 510'(v) % 510'(P));
  endfunction
  function [254:0] add(input [254:0] u, input [254:0] v);
    add = 255'((256'(u) + 256'(v)) % 256'(P));
  endfunction

  wire [254:0] zz = mul(z1, z2), dtt = mul(D, mul(t1, t2));
  wire [254:0] e = add(mul(x1, y2), mul(y1, x2)), f = add(zz, P - dtt);
  wire [254:0] g = add(zz, dtt), h = add(mul(y1, y2), mul(x1, x2));
  assign {x3, y3, z3, t3} = {mul(e, f), mul(g, h), mul(f, g), mul(e, h)};
endmodule
