//! Bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Error, Result};

/// The detector takes its prior from a country's domain. One accent in a name is too little to go on without it.
const WESTERN: &[u8] = b"uk";

/// The text of a file in any common encoding, with every line ending in `\n`.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, is_malformed) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::usage(format!("{name} is not a text file"), "save it as plain text, in UTF-8"));
    }
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}
