//! The text of a file that a person or a build tool wrote.

/// Every line end becomes LF. The bytes are UTF-8, unless a byte-order mark says otherwise.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
