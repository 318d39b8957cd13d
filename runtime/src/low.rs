//! An arena below 2 GiB, for metadata that object headers and machine code name with 32 bits.

use std::sync::Mutex;

use crate::os;

const CHUNK: usize = 1 << 20;

/// The unused end of the newest chunk.
static FREE: Mutex<(usize, usize)> = Mutex::new((0, 0));

/// Moves `value` below 2 GiB for good, directly followed by `trailing_zeroed_bytes` zeroes.
pub fn leak<T>(value: T, trailing_zeroed_bytes: usize) -> &'static mut T {
    const { assert!(align_of::<T>() <= 4096) };
    let size = size_of::<T>() + trailing_zeroed_bytes;
    let mut free = FREE.lock().unwrap();
    let mut start = free.0.next_multiple_of(align_of::<T>().max(8));
    if start + size >= free.1 {
        let chunk = size.max(CHUNK);
        start = os::map_low(chunk);
        free.1 = start + chunk;
    }
    free.0 = start + size;
    let place = start as *mut T;
    // SAFETY: the range is mapped for good, aligned, and handed out once.
    unsafe {
        place.write(value);
        &mut *place
    }
}
