#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| megaduel::fuzzing::json(bytes));
