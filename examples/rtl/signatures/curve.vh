// The arithmetic of curve.toml, as functions. A point is {is infinity, x, y}.
localparam [15:0] P = 65521, A = P - 3, B = 10, N = 65183;
localparam [32:0] G = {1'b0, 16'd1, 16'd724}, INFINITY = {1'b1, 32'd0};

function automatic [15:0] mul(input [17:0] u, input [17:0] v, input [15:0] m);
  mul = 16'(36'(u) * 36'(v) % 36'(m));
endfunction

// u / v mod m, by Fermat's method.
function automatic [15:0] ratio(input [17:0] u, input [17:0] v, input [15:0] m);
  reg [15:0] power;
  begin
    power = 1;
    for (integer i = 15; i >= 0; i = i - 1) power = mul(mul(power, power, m), 1'((m - 2) >> i) ? v : 1, m);
    ratio = mul(u, power, m);
  end
endfunction

function automatic [32:0] add(input [32:0] p, input [32:0] q);
  reg [15:0] x1, y1, x2, y2, slope, x;
  begin
    {x1, y1, x2, y2} = {p[31:0], q[31:0]};
    slope = p == q ? ratio(3 * mul(x1, x1, P) + A, 2 * y1, P) : ratio(y2 + P - y1, x2 + P - x1, P);
    x = mul(mul(slope, slope, P) + 2 * P - x1 - x2, 1, P);
    if (p[32] || q[32]) add = p[32] ? q : p;
    else if (x1 == x2 && y1 != y2) add = INFINITY;
    else add = {1'b0, x, mul(mul(slope, x1 + P - x, P) + P - y1, 1, P)};
  end
endfunction

function automatic is_scalar(input [15:0] value);
  is_scalar = value != 0 && value < N;
endfunction
