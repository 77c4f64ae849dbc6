//! The attributes that Scala's compilers add. The model keeps them as raw bytes.

use super::pool::{Pool, Utf8Index};
use super::{Layout, Reader, Result};

/// Whether an attribute is a mark, a pickle or a UUID, none of which refers to the pool.
pub fn has_no_pool_indices(attribute_name: &[u8]) -> bool {
    matches!(attribute_name, b"Scala" | b"ScalaSig" | b"TASTY")
}

/// `ScalaInlineInfo`, which tells the inliner about the methods of a class.
pub struct InlineInfo {
    pub flags: u8,
    pub self_type: Option<Utf8Index>,
    /// The name and descriptor of the single abstract method.
    pub abstract_method: Option<(Utf8Index, Utf8Index)>,
    pub methods: Vec<MethodInlineInfo>,
}

layout! {
    struct MethodInlineInfo { name: Utf8Index, descriptor: Utf8Index, flags: u8 }
}

const VERSION: u8 = 1;
const HAS_SELF_TYPE: u8 = 2;
const HAS_ABSTRACT_METHOD: u8 = 4;

impl InlineInfo {
    /// `None` for another attribute, another version, or bytes that do not fit the layout.
    pub fn parse(attribute_name: &[u8], bytes: &[u8], pool: &Pool) -> Option<Self> {
        let body =
            bytes.strip_prefix(&[VERSION]).filter(|_| attribute_name == b"ScalaInlineInfo")?;
        let mut reader = Reader::new(body);
        reader.pool = Some(pool);
        reader.within(body.len(), Self::read).ok()
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let flags = u8::read(reader)?;
        let mut index_if = |flag: u8| (flags & flag != 0).then(|| Layout::read(reader)).transpose();
        Ok(Self {
            flags,
            self_type: index_if(HAS_SELF_TYPE)?,
            abstract_method: index_if(HAS_ABSTRACT_METHOD)?.zip(index_if(HAS_ABSTRACT_METHOD)?),
            methods: Layout::read(reader)?,
        })
    }
}
