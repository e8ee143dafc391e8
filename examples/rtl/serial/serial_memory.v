// The memory section: N, 2B and 2B+N, and the left shifter that makes 2B.
module serial_memory #(
    parameter S = 64,
    parameter M = 17,
    parameter ADDRESS_BITS = 5,
    parameter BYPASS = 0  // a read of the word being written sees the new value
) (
    input  wire                    clk,
    input  wire                    host_write,
    input  wire [ADDRESS_BITS-1:0] host_address,
    input  wire [           S-1:0] host_data,
    input  wire [ADDRESS_BITS-1:0] fetch_word,
    output wire [           S-1:0] n_word,
    output wire [           S-1:0] two_b_word,
    output wire [           S-1:0] two_b_plus_n_word,
    input  wire                    shift,
    input  wire [           S-1:0] b_word,
    output wire [           S-1:0] doubled,
    input  wire                    write,
    input  wire [ADDRESS_BITS-1:0] write_word,
    input  wire [           S-1:0] new_two_b,
    input  wire [           S-1:0] new_two_b_plus_n
);
  (* ram_style = "distributed" *)
  reg [S-1:0] n           [0:M-1];
  (* ram_style = "distributed" *)
  reg [S-1:0] two_b       [0:M-1];
  (* ram_style = "distributed" *)
  reg [S-1:0] two_b_plus_n[0:M-1];
  reg         shifted_out;

  assign n_word            = n[fetch_word];
  assign two_b_word        = BYPASS != 0 && write ? new_two_b : two_b[fetch_word];
  assign two_b_plus_n_word = BYPASS != 0 && write ? new_two_b_plus_n : two_b_plus_n[fetch_word];
  assign doubled           = {b_word[S-2:0], fetch_word != 0 && shifted_out};

  always @(posedge clk) begin
    if (host_write) n[host_address] <= host_data;
    if (shift) shifted_out <= b_word[S-1];
    if (write) begin
      two_b[write_word]        <= new_two_b;
      two_b_plus_n[write_word] <= new_two_b_plus_n;
    end
  end

  integer word;
  initial begin
    shifted_out = 1'b0;
    for (word = 0; word < M; word = word + 1) begin
      two_b[word]        = 0;
      two_b_plus_n[word] = 0;
    end
  end
endmodule
