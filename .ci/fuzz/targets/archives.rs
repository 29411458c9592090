//! Any bytes are refused, or unpack to names that stay inside a door's folder.

#![no_main]

use doorwright_formats::is_device;

// The archives alone, so that the fuzzer need not build the window.
#[allow(dead_code, unused_imports)]
#[path = "../../../app/doors/install/archive/mod.rs"]
mod archive;

/// Stands in for what the archives use of the program.
mod board {
    pub type Bytes = std::sync::Arc<Vec<u8>>;

    #[derive(Debug)]
    pub struct Refusal;

    impl Refusal {
        pub fn at(_place: impl std::fmt::Display, _reason: impl std::fmt::Display) -> Self {
            Self
        }
    }

    #[derive(Debug, Clone, Copy, Default)]
    pub struct FileMarks;

    impl FileMarks {
        pub fn new(_modified: Option<i64>, _read_only: bool) -> Self {
            Self
        }

        pub fn of_dos_time(_year: u16, _rest: [u8; 5], _read_only: bool) -> Self {
            Self
        }
    }

    pub mod disk {
        pub mod log {
            pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(
    // The fuzzer's hook would stop at a library's panic, before it has become a refusal.
    init: std::panic::set_hook(Box::new(|_| {})),
    |bytes: &[u8]| {
        let Ok(archive) = archive::Archive::unpack("FUZZ", bytes) else { return };
        for name in archive.files.keys().chain(&archive.folders).flat_map(|path| path.split('\\')) {
            assert!(!["", ".", ".."].contains(&name) && !name.contains(['/', ':']) && !is_device(name));
        }
    }
);
