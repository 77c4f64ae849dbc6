//! Reads a large zip entry at any offset, in bounded memory.
//!
//! One pass checks the CRC before any byte is served, and saves the inflater's state here and there
//! on the way. That takes `miniz_oxide`: the faster inflater's state cannot be copied.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};
use parking_lot::Mutex;

use crate::cache::Weigh;
use crate::error::{Error, Result};
use crate::source::blob::{BLOCK, Blob, read_blocks};
use crate::source::inflate::{crc_mismatch, cut_short, damaged, wrong_size};

/// Each holds a 32 KiB window.
const MOST_CHECKPOINTS: u64 = 64;
const FEWEST_BLOCKS_BETWEEN_CHECKPOINTS: u64 = 4;

/// The kernel's read-ahead requests arrive slightly out of order.
const RECENT_BLOCKS: usize = 3;

#[derive(Clone, Copy)]
pub struct Packed {
    pub is_deflated: bool,
    pub start: u64,
    pub compressed_size: u64,
    pub size: u64,
}

pub struct Stream {
    packed: Packed,
    /// Kept, so that a bad entry is not inflated again for each read.
    fault: Option<String>,
    checkpoints: Vec<Cursor>,
    state: Mutex<State>,
    served: AtomicU64,
}

struct State {
    cursor: Cursor,
    recent: VecDeque<(u64, Arc<Vec<u8>>)>,
}

/// A place between two blocks.
#[derive(Clone)]
struct Cursor {
    inflater: Box<InflateState>,
    consumed: u64,
    block: u64,
    is_at_end: bool,
}

impl Weigh for Stream {
    fn weight(&self) -> usize {
        self.checkpoints.len() * size_of::<InflateState>() + RECENT_BLOCKS * BLOCK
    }
}

impl Stream {
    pub fn verify(blob: &Blob, packed: Packed, crc32: u32) -> Result<Self> {
        let cursor = Cursor::new();
        let state = State { cursor: cursor.clone(), recent: VecDeque::new() };
        let mut stream = Self {
            packed,
            fault: None,
            checkpoints: Vec::new(),
            state: state.into(),
            served: 0.into(),
        };
        stream.fault = match stream.first_pass(blob, cursor) {
            Ok(actual) => crc_mismatch(actual, crc32),
            Err(error) if matches!(error, Error::Invalid(_)) => Some(error.to_string()),
            Err(error) => return Err(error),
        };
        Ok(stream)
    }

    /// Returns the CRC-32.
    fn first_pass(&mut self, blob: &Blob, mut cursor: Cursor) -> Result<u32> {
        let blocks = self.packed.size.div_ceil(BLOCK as u64);
        let spacing = blocks.div_ceil(MOST_CHECKPOINTS).max(FEWEST_BLOCKS_BETWEEN_CHECKPOINTS);
        let mut crc32 = crc32fast::Hasher::new();
        if !self.packed.is_deflated && self.packed.size != self.packed.compressed_size {
            return Err(wrong_size());
        }
        while cursor.block < blocks {
            if self.packed.is_deflated && cursor.block.is_multiple_of(spacing) {
                self.checkpoints.push(cursor.clone());
            }
            crc32.update(&cursor.next_block(blob, self.packed)?);
        }
        Ok(crc32.finalize())
    }

    /// Counts a read. Returns whether as many bytes have now been read as the entry has.
    pub fn has_served_all_with(&self, length: usize) -> bool {
        self.served.fetch_add(length as u64, Ordering::Relaxed) + length as u64 >= self.packed.size
    }

    /// The range must lie within the entry.
    pub fn read(&self, blob: &Blob, offset: u64, length: usize) -> Result<Vec<u8>> {
        match &self.fault {
            Some(fault) => Err(Error::invalid(fault)),
            None if self.packed.is_deflated => {
                read_blocks(offset, length, |number| self.block(blob, number))
            }
            None => blob.read(self.packed.start + offset, length),
        }
    }

    fn block(&self, blob: &Blob, number: u64) -> Result<Arc<Vec<u8>>> {
        let State { cursor, recent } = &mut *self.state.lock();
        let checkpoint = &self.checkpoints
            [self.checkpoints.partition_point(|checkpoint| checkpoint.block <= number) - 1];
        loop {
            if let Some((_, block)) = recent.iter().find(|(known, _)| *known == number) {
                return Ok(Arc::clone(block));
            }
            if !(checkpoint.block..=number).contains(&cursor.block) {
                cursor.clone_from(checkpoint);
            }
            // A failure leaves the cursor in the middle of a block.
            let block = cursor
                .next_block(blob, self.packed)
                .inspect_err(|_| cursor.clone_from(checkpoint))?;
            recent.truncate(RECENT_BLOCKS - 1);
            recent.push_front((cursor.block - 1, Arc::new(block)));
        }
    }
}

impl Packed {
    /// Inflates up to `size` bytes, however much input that takes.
    pub fn head(self, blob: &Blob) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.for_each_block(blob, |block| bytes.extend(block))?;
        Ok(bytes)
    }

    /// Like [`Self::head`], but only counts the bytes.
    pub fn count(self, blob: &Blob) -> Result<u64> {
        let mut count = 0;
        self.for_each_block(blob, |block| count += block.len() as u64)?;
        Ok(count)
    }

    fn for_each_block(self, blob: &Blob, mut each: impl FnMut(Vec<u8>)) -> Result<()> {
        let mut cursor = Cursor::new();
        while cursor.block * (BLOCK as u64) < self.size && !cursor.is_at_end {
            each(cursor.inflate_block(blob, self)?);
        }
        Ok(())
    }
}

impl Cursor {
    fn new() -> Self {
        Self {
            inflater: InflateState::new_boxed(DataFormat::Raw),
            consumed: 0,
            block: 0,
            is_at_end: false,
        }
    }

    fn block_length(&self, packed: Packed) -> usize {
        (packed.size - self.block * BLOCK as u64).min(BLOCK as u64) as usize
    }

    /// Fails unless the entry has all of the block.
    fn next_block(&mut self, blob: &Blob, packed: Packed) -> Result<Vec<u8>> {
        let length = self.block_length(packed);
        if !packed.is_deflated {
            self.block += 1;
            return blob.read(packed.start + (self.block - 1) * BLOCK as u64, length);
        }
        let block = self.inflate_block(blob, packed)?;
        if block.len() < length { Err(cut_short()) } else { Ok(block) }
    }

    /// The block is short if the deflated data ends in it.
    fn inflate_block(&mut self, blob: &Blob, packed: Packed) -> Result<Vec<u8>> {
        let (mut block, mut filled) = (vec![0; self.block_length(packed)], 0);
        self.block += 1;
        while filled < block.len() && !self.is_at_end {
            let wanted = (packed.compressed_size - self.consumed).min(BLOCK as u64 / 8);
            let input = blob.read_up_to(packed.start + self.consumed, wanted as usize)?;
            let step = inflate(&mut self.inflater, &input, &mut block[filled..], MZFlush::None);
            self.consumed += step.bytes_consumed as u64;
            filled += step.bytes_written;
            match step.status {
                Ok(MZStatus::StreamEnd) => self.is_at_end = true,
                _ if filled == block.len() => {}
                Err(error) if error != MZError::Buf => return Err(damaged()),
                _ if step.bytes_consumed + step.bytes_written == 0 => return Err(cut_short()),
                _ => {}
            }
        }
        block.truncate(filled);
        Ok(block)
    }
}
