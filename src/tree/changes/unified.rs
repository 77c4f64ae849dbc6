//! Writes the difference between two files as GNU `diff -u` does.

use std::io::Write;
use std::ops::Range;
use std::time::SystemTime;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, Hunk, InternedInput, Interner, sources::byte_lines};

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
    appearance: Appearance,
    /// The files of one archive have few different times, and each takes long to spell.
    times: HashMap<SystemTime, String>,
    /// For the lines above each patch, so that they need no memory of their own.
    scratch: String,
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
    pub fn new(appearance: Appearance, capacity: usize) -> Self {
        let (times, scratch) = Default::default();
        Self { out: Vec::with_capacity(capacity), appearance, times, scratch }
    }

    /// A line about the two files at `path` that is not part of a patch: `{}` stands for each.
    pub fn remark(&mut self, template: &str, path: &str) {
        let mut parts = template.split("{}");
        let mut line = parts.next().unwrap_or_default().to_owned();
        for (side, part) in ["old", "new"].into_iter().zip(parts) {
            line += &(crate::escape::one_line(&format!("{side}/{path}")) + part);
        }
        self.line("", b"", line.as_bytes());
    }

    /// With `wanted`, it has only the hunks that change one of those lines.
    pub fn patch(
        &mut self,
        path: &str,
        [old, new]: Both<Version>,
        wanted: Option<Both<&[Range<u32>]>>,
    ) {
        let [old_name, new_name] = ["old/", "new/"].map(|side| quoted([side, path].concat()));
        self.line_of("1", b"diff -ruN ", [&old_name, " ", &new_name]);
        for (mark, name, time) in
            [(b"--- ", old_name, old.modified), (b"+++ ", new_name, new.modified)]
        {
            let spelled = self.times.remove(&time).unwrap_or_else(|| local_time(time));
            self.line_of("1", mark, [&name, "\t", &spelled]);
            self.times.insert(time, spelled);
        }
        let counts = [old.bytes, new.bytes].map(line_count);
        // Most of an upgrade is files that came or went, whose lines need not be gathered.
        if counts.contains(&0) {
            self.hunk_header(counts.map(|count| 0..count));
            self.lines("31", b"-", byte_lines(old.bytes));
            return self.lines("32", b"+", byte_lines(new.bytes));
        }
        let [old_lines, new_lines] = [(old, counts[0]), (new, counts[1])].map(|(file, count)| {
            let mut lines = Vec::with_capacity(count as usize);
            lines.extend(byte_lines(file.bytes));
            lines
        });
        let hunks = changed_lines(&old_lines, &new_lines);
        for group in
            hunks.chunk_by(|earlier, later| later.before.start - earlier.before.end <= 2 * CONTEXT)
        {
            if wanted.is_none_or(|wanted| group.iter().any(|hunk| changes_any(hunk, wanted))) {
                self.hunks(group, &old_lines, &new_lines);
            }
        }
    }

    /// Changes that are so close that their context joins them.
    fn hunks(&mut self, group: &[Hunk], old: &[&[u8]], new: &[&[u8]]) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (above, below) =
            (first.before.start.min(CONTEXT), (old.len() as u32 - last.before.end).min(CONTEXT));
        self.hunk_header([
            first.before.start - above..last.before.end + below,
            first.after.start - above..last.after.end + below,
        ]);
        let mut next = first.before.start - above;
        for Hunk { before, after } in group {
            self.lines("", b" ", part(old, next..before.start));
            self.lines("31", b"-", part(old, before.clone()));
            self.lines("32", b"+", part(new, after.clone()));
            next = before.end;
        }
        self.lines("", b" ", part(old, next..next + below));
    }

    fn hunk_header(&mut self, ranges: Both<Range<u32>>) {
        let [old, new] = ranges.map(spell_range);
        self.line_of("36", b"@@ -", [&old, " +", &new, " @@"]);
    }

    fn lines<'a>(&mut self, colour: &str, mark: &[u8], lines: impl Iterator<Item = &'a [u8]>) {
        for line in lines {
            let ended = line.strip_suffix(b"\n");
            self.line(colour, mark, ended.unwrap_or(line));
            if ended.is_none() {
                self.line("", b"\\ ", b"No newline at end of file");
            }
        }
    }

    fn line_of<const N: usize>(&mut self, colour: &str, mark: &[u8], parts: [&str; N]) {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        text.extend(parts);
        self.line(colour, mark, text.as_bytes());
        self.scratch = text;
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

fn changes_any(hunk: &Hunk, [old, new]: Both<&[Range<u32>]>) -> bool {
    let overlaps = |changed: &Range<u32>, wanted: &[Range<u32>]| {
        wanted.iter().any(|lines| lines.start.max(changed.start) < lines.end.min(changed.end))
    };
    overlaps(&hunk.before, old) || overlaps(&hunk.after, new)
}

fn line_count(text: &[u8]) -> u32 {
    let has_open_line = text.last().is_some_and(|&last| last != b'\n');
    memchr::memchr_iter(b'\n', text).count() as u32 + u32::from(has_open_line)
}

fn part<'a>(lines: &[&'a [u8]], range: Range<u32>) -> impl Iterator<Item = &'a [u8]> {
    lines[range.start as usize..range.end as usize].iter().copied()
}

fn changed_lines<'a>(old: &[&'a [u8]], new: &[&'a [u8]]) -> Vec<Hunk> {
    let mut interner = Interner::new(old.len() + new.len());
    let [before, after] =
        [old, new].map(|lines| lines.iter().map(|&line| interner.intern(line)).collect());
    let input = InternedInput { before, after, interner };
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().collect()
}

/// Lines count from 1, and an empty range is named by the line before it.
fn spell_range(Range { start, end }: Range<u32>) -> String {
    match end - start {
        1 => end.to_string(),
        length => format!("{},{length}", start + length.min(1)),
    }
}

/// A name with a space, a quote or anything but printable ASCII is written as a string of C.
fn quoted(name: String) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\')) {
        return name;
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
