//! The product as its users meet it. These share one binary, since each would take seconds to link.

mod commands;
mod common;
mod conformance;
mod gate;
mod output;
mod server;
mod studies;
mod workbench;
