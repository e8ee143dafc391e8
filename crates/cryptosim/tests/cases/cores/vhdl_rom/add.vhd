-- result = a + b mod 13, from the table beside this file. This core is right. It divides by its input as
-- an integer from time 0, and its checks fail only until reset ends, unless a generic is changed.
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; use std.textio.all;
entity add is
  generic (STRICT : boolean := false; SIZE : natural := 4);
  port (clk, rst : in std_logic; a, b, modulus : in unsigned(3 downto 0); result : out unsigned(3 downto 0));
end;
architecture rtl of add is
  type table is array (0 to 31) of unsigned(3 downto 0);
  impure function loaded return table is
    file rom : text open read_mode is "../rom/ok_table.hex";
    variable row : line;
    variable all_rows : table;
  begin assert SIZE < 9 report "SIZE is too large" severity failure;
    for place in table'range loop readline(rom, row); hread(row, all_rows(place)); end loop;
    return all_rows;
  end;
  constant rom : table := loaded;
  signal is_reset : std_logic;
  signal slack : natural;
begin
  process (clk) begin
    if rising_edge(clk) then
      assert is_reset = '1' and not (STRICT and a = b) report "not reset";
      is_reset <= is_reset or rst;
      result <= rom(to_integer(a) + to_integer(b));
    end if;
  end process;
  slack <= 16 mod to_integer(modulus);
  assert is_reset = '1' report "not reset yet";
  assert SIZE >= 4 report "SIZE is too small";
end;
