//! Colours written as `#rrggbb`.

use vxcook_model::Rgb;

/// Reads the six digits, without their `#`.
pub(crate) fn parse(digits: &str) -> Option<Rgb> {
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?;
    let [_, color @ ..] = number.to_be_bytes();
    Some(color)
}

pub(crate) fn format([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
