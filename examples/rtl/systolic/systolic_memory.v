// The five operand memories, a byte wide. All read without a clock.
/* verilator lint_off WIDTH */  // addresses are as wide as their counters, whatever the depth
/* verilator lint_off UNUSEDSIGNAL */
module systolic_memory #(
    parameter UNITS = 128,
    parameter E_BYTES = 128
) (
    input  wire        clk,
    input  wire        host_write,
    input  wire [ 1:0] host_operand,
    input  wire [15:0] host_address,
    input  wire [ 7:0] host_data,
    input  wire [15:0] load_address,
    output wire [ 7:0] n_byte,
    output wire [ 7:0] r_squared_byte,
    input  wire [15:0] iteration,
    output wire        z_bit,
    output wire        p_bit,
    input  wire [16:0] bit_address,
    output wire        exponent_bit,
    input  wire        write_z,
    input  wire        write_p,
    input  wire [15:0] write_address,
    input  wire [ 7:0] write_data
);
  (* ram_style = "distributed" *)
  reg [7:0] n        [0:UNITS-1];
  (* ram_style = "distributed" *)
  reg [7:0] r_squared[0:UNITS-1];
  (* ram_style = "distributed" *)
  reg [7:0] z        [0:UNITS-1];
  (* ram_style = "distributed" *)
  reg [7:0] p        [0:UNITS-1];
  (* ram_style = "distributed" *)
  reg [7:0] e        [0:E_BYTES-1];

  assign n_byte         = n[load_address];
  assign r_squared_byte = r_squared[load_address];
  assign z_bit          = iteration < 8 * UNITS && z[iteration>>3][iteration[2:0]];
  assign p_bit          = iteration < 8 * UNITS && p[iteration>>3][iteration[2:0]];
  assign exponent_bit   = bit_address < 8 * E_BYTES && e[bit_address>>3][bit_address[2:0]];

  wire host_fits = host_write && host_address < UNITS;

  // Each has one port to write. The host has Z's between jobs.
  always @(posedge clk) begin
    if (host_fits && host_operand == 2'd0) n[host_address] <= host_data;
    if (host_fits && host_operand == 2'd2) r_squared[host_address] <= host_data;
    if (host_write && host_operand == 2'd3 && host_address < E_BYTES) e[host_address] <= host_data;
    if (write_z || host_fits && host_operand == 2'd1)
      z[write_z ? write_address : host_address] <= write_z ? write_data : host_data;
    if (write_p) p[write_address] <= write_data;
  end

  integer address;
  initial begin
    for (address = 0; address < UNITS; address = address + 1) p[address] = 0;
    for (address = 0; address < E_BYTES; address = address + 1) e[address] = 0;
  end
endmodule
/* verilator lint_on UNUSEDSIGNAL */
/* verilator lint_on WIDTH */
