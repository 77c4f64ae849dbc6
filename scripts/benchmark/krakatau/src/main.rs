//! Runs the Krakatau library over a jar, as a peer for the benchmark.
//!
//! `krakatau-peer JAR` prints every listing; `krakatau-peer JAR DIR` writes a file for each.

use std::error::Error;
use std::fs;
use std::io::{self, BufWriter, Cursor, Read, Write};
use std::path::Path;

use krakatau2::{DisassemblerOptions, ParserOptions, disassemble};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (jar, directory) = (arguments.next().ok_or("give a jar")?, arguments.next());
    let mut jar = zip::ZipArchive::new(Cursor::new(fs::read(jar)?))?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut bytes = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index)?;
        let name = entry.name()?.into_owned();
        if !name.ends_with(".class") {
            continue;
        }
        bytes.clear();
        entry.read_to_end(&mut bytes)?;
        let options = ParserOptions { no_short_code_attr: false };
        let class = disassemble(&bytes, options, DisassemblerOptions { roundtrip: false });
        let text = class.map_err(|error| format!("{name}: {error:?}"))?.data;
        match &directory {
            None => out.write_all(text.as_bytes())?,
            Some(directory) => {
                let path = Path::new(directory).join(name).with_extension("j");
                fs::create_dir_all(path.parent().ok_or("no parent")?)?;
                fs::write(path, text)?;
            }
        }
    }
    Ok(out.flush()?)
}
