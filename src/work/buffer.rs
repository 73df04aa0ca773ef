//! Memory for a whole picture's samples.

/// A buffer of zeros that is about to be filled.
///
/// Faulting a scan in by pages of 4 KiB takes a fifth of its decoding time, so Linux is asked for large pages.
pub fn large_buffer(bytes: usize) -> Vec<u8> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut buffer = vec![0; bytes];
    #[cfg(target_os = "linux")]
    ask_for_large_pages(&mut buffer);
    buffer
}

#[cfg(target_os = "linux")]
fn ask_for_large_pages(buffer: &mut [u8]) {
    const LARGE_PAGE_BYTES: usize = 2 << 20;
    let before_first = buffer.as_ptr().align_offset(LARGE_PAGE_BYTES);
    if let Some(aligned) = buffer.get_mut(before_first..).filter(|aligned| aligned.len() >= LARGE_PAGE_BYTES) {
        // SAFETY: the range lies in the buffer, and this advice leaves its contents as they are.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
    }
}
