//! Panics. A library's panic on a bad file is an ordinary error; one in Riffle's own code is reported as a bug.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use crate::display::complain;

/// A panic that [`contain`] caught.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub struct Panicked {
    /// The source file and line.
    pub location: String,
    pub message: String,
}

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Panicked> = RefCell::default();
}

impl Panicked {
    fn of(info: &PanicHookInfo<'_>) -> Self {
        Self {
            location: info.location().map(|at| format!("{}:{}", at.file(), at.line())).unwrap_or_default(),
            message: info.payload_as_str().unwrap_or_default().into(),
        }
    }

    /// Whether it happened in Riffle's own code, rather than in a library's.
    pub fn is_own(&self) -> bool {
        let own_sources = &file!()[..file!().len() - "work/panic.rs".len()];
        self.location.starts_with(own_sources)
    }

    pub fn bug_report(&self) -> String {
        format!("this is a bug in Riffle, which panicked at {}: {}", self.location, self.message)
    }
}

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_own() { f.write_str(&self.bug_report()) } else { f.write_str("the decoder gave up on this file") }
    }
}

/// From now on, a contained panic is logged and any other is called a bug.
pub fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let print_details = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let panic = Panicked::of(info);
            if IS_CONTAINED.get() {
                tracing::warn!(location = panic.location, reason = panic.message, "a panic was contained");
                LAST_PANIC.set(panic);
            } else {
                complain("this is a bug in Riffle; please report what follows");
                print_details(info);
            }
        }));
    });
}

/// Turns a panic into an error.
pub fn contain<T, E: From<Panicked>>(run: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    install_panic_hook();
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    let is_contained = IS_CONTAINED.replace(was_contained);
    match result {
        Ok(result) => result,
        Err(_) if is_contained => Err(LAST_PANIC.take().into()),
        Err(panic) => panic::resume_unwind(panic),
    }
}

/// Lets later panics pass through the [`contain`] that this is called in.
pub fn stop_containing() {
    IS_CONTAINED.set(false);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_own_panic_is_called_a_bug_with_its_place_and_a_librarys_is_not() {
        let own = contain::<(), Panicked>(|| panic!("off by one")).unwrap_err().to_string();
        assert!(own.contains("a bug in Riffle") && own.contains("panic.rs:") && own.contains("off by one"), "{own}");

        let theirs = contain::<_, Panicked>(|| Ok(glam::Mat2::IDENTITY.row(2))).unwrap_err();
        assert_eq!(theirs.to_string(), "the decoder gave up on this file");
    }
}
