//! From bytes on disk to typed records, with the place of every value kept for messages.

mod field;
mod files;
mod node;
mod place;
mod print;
mod record;

pub use field::{Field, Name, Named, Slot, Text};
pub use files::{Files, decode, path_from, read_limited};
pub use node::{Entry, Node, Value};
pub use place::{Place, Source};
pub use print::to_toml;
pub use record::{Key, Record, entries, find_key, known_entries, schema_of};
pub(crate) use record::{choice, record};
