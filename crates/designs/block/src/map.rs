//! What a host sees of a block. Each copy has four *regions* of equal size: control, inputs, outputs, and one unused.

use cryptosim_kernel::counter_width;

/// The bits in a word of the bus.
pub const BUS_BITS: usize = 32;

/// What `VERDICT` reads after a job that has passed both checks. Each check gives the ones in every second place.
pub const VALID: u32 = 0x5ac3_a53c;

/// A region, a register, a command or a bit of the status.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// As the Verilog, the driver and the page spell it.
    pub name: &'static str,
    /// A region's number, a register's word, or the bits' value.
    pub value: usize,
    /// What it is, for the page.
    pub meaning: &'static str,
}

const fn name(name: &'static str, value: usize, meaning: &'static str) -> Name {
    Name { name, value, meaning }
}

/// In the order of their addresses.
pub const REGIONS: [Name; 3] = [
    name("CONTROL", 0, "The registers"),
    name("INPUTS", 1, "The key and the job"),
    name("OUTPUTS", 2, "The answer"),
];

/// Those of the control region.
pub const REGISTERS: [Name; 5] = [
    name("COMMAND", 0, "Write one of the commands"),
    name("STATUS", 1, "Read the status bits"),
    name("VERDICT", 2, "Read whether the last job passed. Compare the whole word"),
    name("INTERRUPT", 3, "Write 1 to let `DONE` raise `irq`, or 0. It is 0 after a reset"),
    name("IDENTITY", 4, "Read a fingerprint of this map, by which the driver knows its block"),
];

/// The values of `COMMAND`.
pub const COMMANDS: [Name; 3] = [
    name("START", 1, "Starts the job. The key and all inputs must be there"),
    name(
        "WIPE",
        2,
        "Stops any job, forgets the key, and overwrites every secret. A reset does the same",
    ),
    name("ACKNOWLEDGE", 4, "Lowers `DONE`"),
];

/// The bits of `STATUS`.
pub const STATUS: [Name; 3] = [
    name("BUSY", 1, "A job or a wipe is under way"),
    name("DONE", 2, "A job has ended, whatever its verdict"),
    name("KEYED", 4, "The block holds a whole key"),
];

/// A number that the host writes or reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// As sets of vectors call it.
    pub name: &'static str,
    /// Its length.
    pub bits: usize,
    /// The place of its lowest word in its region.
    pub offset: usize,
}

impl Field {
    /// Of the bus.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(BUS_BITS)
    }
}

/// The numbers of one block.
#[derive(Clone, Debug)]
pub struct Map {
    /// The key's, and then the job's.
    pub inputs: Vec<Field>,
    /// How many of them are the key's.
    pub key_fields: usize,
    /// None, if the verdict is the whole answer.
    pub outputs: Vec<Field>,
}

/// A field's name and bits.
pub type Sizes<'a> = &'a [(&'static str, usize)];

impl Map {
    /// With the fields of each region side by side.
    pub fn new(key: Sizes<'_>, job: Sizes<'_>, outputs: Sizes<'_>) -> Self {
        let placed = |sizes: Sizes<'_>| {
            let mut fields: Vec<Field> = Vec::new();
            for &(name, bits) in sizes {
                fields.push(Field { name, bits, offset: words(&fields) });
            }
            fields
        };
        Self {
            inputs: placed(&[key, job].concat()),
            key_fields: key.len(),
            outputs: placed(outputs),
        }
    }

    /// The key's fields, and the job's.
    pub fn key_and_job(&self) -> (&[Field], &[Field]) {
        self.inputs.split_at(self.key_fields)
    }

    /// The bits of a word's place in a region. They also count all words of the inputs.
    pub fn region_bits(&self) -> usize {
        counter_width(words(&self.inputs).max(words(&self.outputs)).max(REGISTERS.len()))
    }
}

/// Those of `fields` that start a region.
pub fn words(fields: &[Field]) -> usize {
    fields.iter().map(Field::words).sum()
}
