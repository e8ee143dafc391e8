-- A behavioural Montgomery multiplier: result = a * b / 2^R_BITS mod n, for a, b < n.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity montmul is
  generic (
    K      : positive;
    R_BITS : positive
  );
  port (
    clk     : in  std_logic;
    a, b, n : in  std_logic_vector(K - 1 downto 0);
    result  : out std_logic_vector(K - 1 downto 0)
  );
end entity montmul;

architecture behavioural of montmul is
begin
  process (clk)
    -- U stays below 2N, and U + B + N below 4N.
    variable u : unsigned(K + 1 downto 0);
  begin
    if rising_edge(clk) then
      u := (others => '0');
      for i in 0 to R_BITS - 1 loop
        if i < K and a(i) = '1' then
          u := u + unsigned(b);
        end if;
        if u(0) = '1' then
          u := u + unsigned(n);
        end if;
        u := shift_right(u, 1);
      end loop;
      if u >= unsigned(n) then
        u := u - unsigned(n);
      end if;
      result <= std_logic_vector(u(K - 1 downto 0));
    end if;
  end process;
end architecture behavioural;
