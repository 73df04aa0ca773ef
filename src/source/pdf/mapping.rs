//! A large PDF, mapped into memory so that its first page does not wait for the rest.
//!
//! The parser needs the whole file as one slice. Reading from a map whose file has shrunk, or whose drive has gone,
//! raises SIGBUS, and no check beforehand can rule that out. So a handler puts zeros in the map's place and marks it.
//! The read that was under way then ends in nonsense, which is thrown away.

use std::fs::File;
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use memmap2::{Mmap, MmapOptions};

/// The handler may neither lock nor allocate, so it looks through a fixed table.
static REGIONS: [Region; 256] = [const { Region::free() }; 256];
/// What handled SIGBUS before, or `None` if the handler could not be installed.
static EARLIER_ACTION: OnceLock<Option<libc::sigaction>> = OnceLock::new();

struct Region {
    /// 0 while the slot is free.
    start: AtomicUsize,
    len: AtomicUsize,
    is_lost: AtomicBool,
}

impl Region {
    const fn free() -> Self {
        Self { start: AtomicUsize::new(0), len: AtomicUsize::new(0), is_lost: AtomicBool::new(false) }
    }
}

/// A read-only map of part of a file, which outlives whatever happens to the file.
pub struct Mapping {
    map: Mmap,
    region: &'static Region,
}

impl Mapping {
    /// `None` if it cannot be done safely. The file is then to be read instead.
    pub fn new(file: &File, offset: u64, len: u64) -> Option<Self> {
        EARLIER_ACTION.get_or_init(install_handler).as_ref()?;
        // SAFETY: the bytes are only read, by code that takes any bytes, and the handler covers their loss.
        let map = unsafe { MmapOptions::new().offset(offset).len(len.try_into().ok()?).map(file) }.ok()?;
        // SAFETY: it only reads a constant.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        // The map itself begins at the start of a page.
        let lead = map.as_ptr() as usize % page_bytes;
        let start = map.as_ptr() as usize - lead;
        let region = REGIONS.iter().find(|region| region.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())?;
        region.is_lost.store(false, SeqCst);
        region.len.store(lead + map.len(), SeqCst);
        Some(Self { map, region })
    }

    /// Whether the file failed under the map, which has held only zeros since.
    pub fn is_lost(&self) -> bool {
        self.region.is_lost.load(SeqCst)
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.region.len.store(0, SeqCst);
        self.region.start.store(0, SeqCst);
    }
}

fn install_handler() -> Option<libc::sigaction> {
    // SAFETY: all zeros is a valid `sigaction`, and `earlier` is read only once the call has filled it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        let mut earlier = MaybeUninit::uninit();
        (libc::sigaction(libc::SIGBUS, &action, earlier.as_mut_ptr()) == 0).then(|| earlier.assume_init())
    }
}

extern "C" fn on_bus_error(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    // SAFETY: with `SA_SIGINFO`, the system passes a valid record.
    let address = unsafe { (*info).si_addr() } as usize;
    for region in &REGIONS {
        let start = region.start.load(SeqCst);
        let len = region.len.load(SeqCst);
        if address.wrapping_sub(start) < len {
            region.is_lost.store(true, SeqCst);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
            // SAFETY: this replaces exactly one live map, which the interrupted read is borrowing.
            if unsafe { libc::mmap(start as *mut libc::c_void, len, libc::PROT_READ, flags, -1, 0) } != libc::MAP_FAILED
            {
                return;
            }
        }
    }
    // The fault is someone else's. It happens again on return, and then goes where it would have gone.
    // SAFETY: the action is one that the system gave, or else the default.
    unsafe {
        match EARLIER_ACTION.get() {
            Some(Some(earlier)) => drop(libc::sigaction(libc::SIGBUS, earlier, std::ptr::null_mut())),
            _ => drop(libc::signal(libc::SIGBUS, libc::SIG_DFL)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_that_shrinks_under_its_map_reads_as_zeros_and_is_marked() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[7; 1 << 20]).unwrap();
        let mapping = Mapping::new(&file, 100, 900_000).unwrap();
        let byte_at = |index: usize| std::hint::black_box(std::hint::black_box(mapping.as_ref())[index]);
        assert_eq!((byte_at(800_000), mapping.is_lost()), (7, false));
        file.set_len(10).unwrap();
        assert_eq!((byte_at(800_000), mapping.is_lost()), (0, true));
    }
}
