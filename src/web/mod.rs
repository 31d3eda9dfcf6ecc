//! The workbench: a thin front on the same studies and pages as the command line.

mod catalog;
mod jobs;
#[cfg(feature = "native")]
mod server;

#[cfg(feature = "native")]
pub use server::serve;
