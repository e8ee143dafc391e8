-- result = a + b mod n. TRAP and RARE each take the reset from one register, in a way that U alone hides.
-- RANGED_STATE is right, but cannot be simulated from every code of the state.
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity dut is
  generic (TRAP, RARE, RANGED_STATE : boolean := false);
  port (clk, rst, start : in std_logic; a, b, n : in unsigned(15 downto 0);
        result : out unsigned(15 downto 0); done : out std_logic);
end;
architecture rtl of dut is
  signal state : std_logic_vector(3 downto 0);
  signal swap : std_logic;
begin
  ranged : if RANGED_STATE generate
    signal step : natural range 0 to 6;
  begin
    step <= to_integer(unsigned(state));
  end generate;
  process (clk) begin
    if rising_edge(clk) then
      done <= '0';
      case state is
        when x"0" => if start = '1' then state <= x"1"; end if;
        when x"1" =>
          result <= (resize(a, 17) + b) mod n;
          if a = b and swap = '1' then result <= x"0001"; end if;
          state <= x"0";
          done <= '1';
        when x"6" => null;
        when others => state <= x"0";
      end case;
      if rst = '1' and not TRAP then state <= x"0"; end if;
      if rst = '1' and not RARE then swap <= '0'; end if;
    end if;
  end process;
end;
