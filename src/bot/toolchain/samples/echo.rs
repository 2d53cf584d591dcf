//! Prints the file that its argument names.

fn main() -> std::io::Result<()> {
    println!(
        "{}",
        std::fs::read_to_string(std::env::args().nth(1).unwrap_or_default())?
    );
    Ok(())
}
