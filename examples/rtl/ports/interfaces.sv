// Ports that are interfaces. The width of each is a parameter of its own, which the core file sets.
interface channel #(parameter BITS = 8);
  logic valid, ready;
  logic [BITS-1:0] data;
  modport sink(input valid, data, output ready);
  modport source(output valid, data, input ready);
endinterface

// a * b mod 65521, where `job` brings {b, a}.
module interfaces (
    input logic    clk,
    input logic    rst,
    channel.sink   job,
    channel.source answer
);
  assign job.ready = !answer.valid || answer.ready;
  always_ff @(posedge clk)
    if (rst) answer.valid <= 0;
    else if (job.ready) begin
      answer.valid <= job.valid;
      answer.data  <= 16'(32'(job.data[15:0]) * 32'(job.data[31:16]) % 65521);
    end
endmodule
