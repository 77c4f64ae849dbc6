//! Writes the difference between two files as GNU `diff -u` does.

use std::io::Write;
use std::time::SystemTime;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use super::Both;
use crate::escape::push_visible;

const CONTEXT: u32 = 3;

/// GNU diff takes a file for binary if it finds a NUL in its first block.
const BINARY_PROBE: usize = 4096;

#[derive(Clone, Copy, Default)]
pub struct Appearance {
    /// Whether control characters must be made harmless.
    pub is_terminal: bool,
    pub has_colour: bool,
}

pub struct Writer {
    pub out: Vec<u8>,
    pub appearance: Appearance,
}

/// One side of a difference. An absent file is empty, and has the time 0, from which `patch` knows.
pub struct Version<'a> {
    pub bytes: &'a [u8],
    pub modified: SystemTime,
}

pub fn is_binary(start: &[u8]) -> bool {
    memchr::memchr(0, &start[..start.len().min(BINARY_PROBE)]).is_some()
}

impl Writer {
    /// A line about the two files at `path` that is not part of a patch: `{}` stands for each.
    pub fn remark(&mut self, template: &str, path: &str) {
        let mut parts = template.split("{}");
        let mut line = parts.next().unwrap_or_default().to_owned();
        for (side, part) in ["old", "new"].into_iter().zip(parts) {
            line += &(crate::escape::one_line(&format!("{side}/{path}")) + part);
        }
        self.line("", b"", line.as_bytes());
    }

    pub fn patch(&mut self, path: &str, [old, new]: Both<Version>) {
        let [old_name, new_name] = ["old", "new"].map(|side| quoted(&format!("{side}/{path}")));
        self.line("1", b"diff -ruN ", format!("{old_name} {new_name}").as_bytes());
        self.line("1", b"--- ", format!("{old_name}\t{}", local_time(old.modified)).as_bytes());
        self.line("1", b"+++ ", format!("{new_name}\t{}", local_time(new.modified)).as_bytes());
        let [old_lines, new_lines]: Both<Vec<_>> =
            [old.bytes, new.bytes].map(|bytes| imara_diff::sources::byte_lines(bytes).collect());
        let hunks = if old_lines.is_empty() || new_lines.is_empty() {
            vec![Hunk { before: 0..old_lines.len() as u32, after: 0..new_lines.len() as u32 }]
        } else {
            let input = InternedInput::new(old.bytes, new.bytes);
            let mut diff = Diff::compute(Algorithm::Myers, &input);
            diff.postprocess_no_heuristic(&input);
            diff.hunks().collect()
        };
        for group in
            hunks.chunk_by(|earlier, later| later.before.start - earlier.before.end <= 2 * CONTEXT)
        {
            self.hunks(group, &old_lines, &new_lines);
        }
    }

    /// Changes that are so close that their context joins them.
    fn hunks(&mut self, group: &[Hunk], old: &[&[u8]], new: &[&[u8]]) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (above, below) =
            (first.before.start.min(CONTEXT), (old.len() as u32 - last.before.end).min(CONTEXT));
        let old_range = range(first.before.start - above, last.before.end + below);
        let new_range = range(first.after.start - above, last.after.end + below);
        self.line("36", b"@@ ", format!("-{old_range} +{new_range} @@").as_bytes());
        let mut next = first.before.start - above;
        for Hunk { before, after } in group {
            self.lines("", b" ", &old[next as usize..before.start as usize]);
            self.lines("31", b"-", &old[before.start as usize..before.end as usize]);
            self.lines("32", b"+", &new[after.start as usize..after.end as usize]);
            next = before.end;
        }
        self.lines("", b" ", &old[next as usize..][..below as usize]);
    }

    fn lines(&mut self, colour: &str, mark: &[u8], lines: &[&[u8]]) {
        for line in lines {
            let ended = line.strip_suffix(b"\n");
            self.line(colour, mark, ended.unwrap_or(line));
            if ended.is_none() {
                self.line("", b"\\ ", b"No newline at end of file");
            }
        }
    }

    /// `colour` is the parameter of the terminal's escape sequence, or empty for none.
    #[inline]
    fn line(&mut self, colour: &str, mark: &[u8], text: &[u8]) {
        let is_coloured = self.appearance.has_colour && !colour.is_empty();
        if is_coloured {
            write!(self.out, "\x1b[{colour}m").expect("a Vec takes any write");
        }
        self.out.extend_from_slice(mark);
        if self.appearance.is_terminal {
            for character in String::from_utf8_lossy(text).chars() {
                if character == '\t' {
                    self.out.push(b'\t')
                } else {
                    push_visible(&mut self.out, character)
                }
            }
        } else {
            self.out.extend_from_slice(text);
        }
        if is_coloured {
            self.out.extend_from_slice(b"\x1b[0m");
        }
        self.out.push(b'\n');
    }
}

/// Lines count from 1, and an empty range is named by the line before it.
fn range(start: u32, end: u32) -> String {
    match end - start {
        0 => format!("{start},0"),
        1 => format!("{end}"),
        length => format!("{},{length}", start + 1),
    }
}

/// A name with a space, a quote or anything but printable ASCII is written as a string of C.
fn quoted(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\')) {
        return name.to_owned();
    }
    let escaped = name.bytes().map(|byte| match byte {
        b'\t' | b'\n' | b'\r' | b'"' | b'\\' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn local_time(time: SystemTime) -> String {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    // SAFETY: all zeroes is a valid `tm`, and `localtime_r` writes only to it.
    let local = unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&(since_epoch.as_secs() as libc::time_t), &mut local);
        local
    };
    let libc::tm { tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, tm_gmtoff, .. } = local;
    let (sign, minutes) = (if tm_gmtoff < 0 { '-' } else { '+' }, tm_gmtoff.abs() / 60);
    format!(
        "{}-{:02}-{tm_mday:02} {tm_hour:02}:{tm_min:02}:{tm_sec:02}.{:09} {sign}{:02}{:02}",
        tm_year + 1900,
        tm_mon + 1,
        since_epoch.subsec_nanos(),
        minutes / 60,
        minutes % 60
    )
}
