-- The ports of `records`, in a library of their own.
library ieee;
use ieee.std_logic_1164.all;

package types is
  subtype number is std_logic_vector(15 downto 0);
  type request is record
    start   : boolean;
    a, b, n : number;
  end record;
  type response is record
    done   : std_logic;
    result : integer range 0 to 65535;
  end record;
end package;
