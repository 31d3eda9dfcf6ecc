//! Rebuilds when a built-in file is added or changed, which `include_dir!` cannot notice.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
