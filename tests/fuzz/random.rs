//! Choices that a seed repeats.

/// The SplitMix64 generator, for which neighbouring seeds give unrelated sequences.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of the items, if there are any.
    pub fn choose<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// Makes one small change, which mostly keeps the length.
    pub fn damage(&mut self, bytes: &mut Vec<u8>) {
        const SPAN: usize = 8;
        let (at, from, length) = (self.below(bytes.len() - SPAN), self.below(bytes.len() - SPAN), self.below(SPAN));
        match self.below(12) {
            0 => drop(bytes.drain(at..at + length)),
            1 => drop(bytes.splice(at..at, bytes[from..from + length].to_vec())),
            2 => bytes.copy_within(from..from + length, at),
            3 => bytes[at] = self.pick(&[0, 0x7f, 0x80, 0xff, b'\n']),
            4 | 5 => bytes[at] = bytes[from],
            6..=8 => bytes[at] = bytes[at].wrapping_add(self.pick(&[1, 0xff])),
            _ => bytes[at] ^= 1 << length,
        }
    }
}
