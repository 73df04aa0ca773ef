//! Reading a JPEG's Huffman codes, with a table that steps over several coefficients at once.

/// Longer codes are rare, and are searched for.
const LOOKUP_BITS: u32 = 12;
const COEFFICIENTS: u32 = 64;
/// The most bits that a value may have at a precision of 8 bits.
const LARGEST_MEAN_BITS: u32 = 11;
const LARGEST_DETAIL_BITS: u8 = 10;
const END_OF_BLOCK: u8 = 0x00;
const SIXTEEN_ZEROS: u8 = 0xF0;

/// Coded data with its stuffed bytes taken out. Past its end it gives zeros.
pub struct Bits<'a> {
    data: &'a [u8],
    next_byte: usize,
    /// The next bits, from the top down.
    window: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, next_byte: 0, window: 0, count: 0 }
    }

    /// Whether all that is left is the padding of the last byte.
    pub fn is_at_end(&self) -> bool {
        (self.next_byte * 8 - self.count as usize).div_ceil(8) == self.data.len()
    }

    /// Leaves at least 56 bits in the window, which is enough for two codes with their values.
    #[inline(always)]
    fn refill(&mut self) {
        let bytes = match self.data.get(self.next_byte..self.next_byte + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => bytes,
            None => padded(self.data, self.next_byte),
        };
        self.window |= u64::from_be_bytes(bytes) >> self.count;
        self.next_byte += (63 - self.count as usize) / 8;
        self.count |= 56;
    }

    #[inline(always)]
    fn skip(&mut self, bits: u32) {
        self.window <<= bits;
        self.count -= bits;
    }
}

#[cold]
fn padded(data: &[u8], start: usize) -> [u8; 8] {
    std::array::from_fn(|index| data.get(start + index).copied().unwrap_or(0))
}

/// A symbol, and the length of its code.
#[derive(Clone, Copy, Default)]
struct Code {
    symbol: u8,
    bits: u8,
}

/// One Huffman table.
pub struct Codes {
    /// By the next [`LOOKUP_BITS`]. A longer code has no bits here.
    short: Box<[Code; 1 << LOOKUP_BITS]>,
    /// Each longer code, with the 16-bit value at which the next one starts.
    long: Vec<(u32, Code)>,
}

impl Codes {
    /// `counts` has the number of codes of each length. `None` if there cannot be so many.
    pub fn new(counts: &[u8; 16], symbols: &[u8]) -> Option<Self> {
        let mut codes = Self { short: Box::new([Code::default(); _]), long: Vec::new() };
        let lengths = (1..).zip(counts).flat_map(|(bits, &count)| std::iter::repeat_n(bits, count.into()));
        let mut start = 0_u32;
        for (bits, &symbol) in lengths.zip(symbols) {
            let end = Some(start + (1 << (16 - bits))).filter(|&end| end < 1 << 16)?;
            let index = |value: u32| (value >> (16 - LOOKUP_BITS)) as usize;
            if u32::from(bits) <= LOOKUP_BITS {
                codes.short[index(start)..index(end)].fill(Code { symbol, bits });
            } else {
                codes.long.push((end, Code { symbol, bits }));
            }
            start = end;
        }
        Some(codes)
    }

    #[inline(always)]
    fn at(&self, window: u64) -> Option<Code> {
        let code = self.short[(window >> (64 - LOOKUP_BITS)) as usize];
        if code.bits > 0 { Some(code) } else { self.long_at(window) }
    }

    #[cold]
    fn long_at(&self, window: u64) -> Option<Code> {
        let index = self.long.partition_point(|&(end, _)| u64::from(end) <= window >> 48);
        self.long.get(index).map(|&(_, code)| code)
    }

    /// Reads how far a block's mean lies from that of the block before.
    #[inline(always)]
    pub fn read_difference(&self, bits: &mut Bits<'_>) -> Option<i32> {
        bits.refill();
        let code = self.at(bits.window)?;
        let size = Some(u32::from(code.symbol)).filter(|&size| size <= LARGEST_MEAN_BITS)?;
        bits.skip(code.bits.into());
        let value = (bits.window >> 1 >> (63 - size)) as i32;
        bits.skip(size);
        // A value that starts with a zero is negative.
        Some(if 2 * value < 1 << size { value + 1 - (1 << size) } else { value })
    }
}

/// One or more symbols of a block's detail, with their values.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Step {
    bits: u8,
    coefficients: u8,
    ends_block: bool,
}

impl Step {
    /// It would overrun any block, so the symbols are then read one by one.
    const UNKNOWN: Self = Self { bits: 0, coefficients: u8::MAX, ends_block: false };

    fn of(code: Code) -> Option<Self> {
        let zeros = code.symbol >> 4;
        let size = code.symbol & 15;
        match code.symbol {
            END_OF_BLOCK => Some(Self { bits: code.bits, coefficients: 0, ends_block: true }),
            symbol if symbol == SIXTEEN_ZEROS || (1..=LARGEST_DETAIL_BITS).contains(&size) => {
                Some(Self { bits: code.bits + size, coefficients: zeros + 1, ends_block: false })
            }
            _ => None,
        }
    }
}

/// Passes over the 63 coefficients that follow a block's mean.
pub struct DetailSkipper {
    codes: Codes,
    /// By the next [`LOOKUP_BITS`]: all the symbols whose codes lie within them.
    steps: Box<[Step; 1 << LOOKUP_BITS]>,
}

impl DetailSkipper {
    pub fn new(codes: Codes) -> Self {
        let step_at = |index: usize| {
            let window = (index as u64) << (64 - LOOKUP_BITS);
            let mut all = Step::default();
            while !all.ends_block && u32::from(all.coefficients) < COEFFICIENTS {
                let code = codes.short[(window << all.bits >> (64 - LOOKUP_BITS)) as usize];
                let is_within = code.bits > 0 && u32::from(all.bits + code.bits) <= LOOKUP_BITS;
                let Some(next) = Step::of(code).filter(|_| is_within) else { break };
                all = Step { bits: all.bits + next.bits, coefficients: all.coefficients + next.coefficients, ..next };
            }
            if all.bits == 0 { Step::UNKNOWN } else { all }
        };
        Self { steps: Box::new(std::array::from_fn(step_at)), codes }
    }

    /// `None` if the data is not that of a block. It must follow [`Codes::read_difference`], which fills the window.
    #[inline(always)]
    pub fn skip(&self, bits: &mut Bits<'_>) -> Option<()> {
        let mut passed = 1;
        loop {
            let mut step = self.steps[(bits.window >> (64 - LOOKUP_BITS)) as usize];
            bits.refill();
            // A block that reaches its last coefficient ends without a symbol, perhaps in the middle of this step.
            if passed + u32::from(step.coefficients) >= COEFFICIENTS {
                let code = self.codes.at(bits.window)?;
                step = Step::of(code)?;
                if passed + u32::from(step.coefficients) >= COEFFICIENTS {
                    bits.skip(step.bits.into());
                    let fits = passed + u32::from(step.coefficients) == COEFFICIENTS && code.symbol != SIXTEEN_ZEROS;
                    return fits.then_some(());
                }
            }
            bits.skip(step.bits.into());
            if step.ends_block {
                return Some(());
            }
            passed += u32::from(step.coefficients);
        }
    }
}
