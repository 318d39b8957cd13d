use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};

pub(crate) fn map_low(size: usize) -> usize {
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::from_bits_retain(0x40);
    // SAFETY: a new mapping at an address of the kernel's choice overlaps nothing.
    unsafe { mmap_anonymous(std::ptr::null_mut(), size, ProtFlags::READ | ProtFlags::WRITE, flags) }
        .expect("no address space is left below 2 GiB") as usize
}
