//! The PNG encoder.

/// Encodes rows of RGB or RGBA pixels, with a keyword and its text if there is one.
///
/// # Panics
/// If the pixels do not make one or more whole rows.
pub fn encode_png<const CHANNELS: usize>(
    width: usize,
    pixels: &[[u8; CHANNELS]],
    text: Option<(&str, &str)>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(match CHANNELS {
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    encoder.set_compression(png::Compression::Fast);
    text.map_or(Ok(()), |(key, text)| {
        encoder.add_text_chunk(key.into(), text.into())
    })
    .and_then(|()| encoder.write_header())
    .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()))
    .expect("a picture of whole rows can be written to memory");
    bytes
}
