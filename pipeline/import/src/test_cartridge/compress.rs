//! The games' picture compression, pixel by pixel.

/// Compresses shades. `mode` 0 stores both planes delta-coded; 1 and 2 store the second as its
/// difference from the first, plain or delta-coded.
pub fn compress(pixels: &[u8], width: usize, mode: u8, high_plane_first: bool) -> Vec<u8> {
    let plane = |bit: bool| -> Vec<u8> {
        pixels
            .iter()
            .map(|shade| shade >> u8::from(bit) & 1)
            .collect()
    };
    let delta = |plane: &[u8]| -> Vec<u8> {
        (0..plane.len())
            .map(|at| plane[at] ^ if at % width == 0 { 0 } else { plane[at - 1] })
            .collect()
    };
    let (first, mut second) = (plane(high_plane_first), plane(!high_plane_first));
    if mode != 0 {
        second = second
            .iter()
            .zip(&first)
            .map(|(second, first)| second ^ first)
            .collect();
    }
    let mut bits = format!(
        "{:04b}{:04b}{}",
        width / 8,
        pixels.len() / width / 8,
        u8::from(high_plane_first)
    );
    bits += &packets(&delta(&first), width);
    bits += ["0", "10", "11"][usize::from(mode)];
    bits += &packets(&if mode == 1 { second } else { delta(&second) }, width);
    let byte = |bits: &[u8]| {
        (0..8).fold(0, |byte, at| {
            byte << 1 | u8::from(bits.get(at) == Some(&b'1'))
        })
    };
    bits.as_bytes().chunks(8).map(byte).collect()
}

fn packets(plane: &[u8], width: usize) -> String {
    let pairs: Vec<u8> = (0..width)
        .step_by(2)
        .flat_map(|x| plane.chunks(width).map(move |row| row[x] * 2 + row[x + 1]))
        .collect();
    let mut bits = u8::from(pairs[0] != 0).to_string();
    for (index, packet) in pairs.chunk_by(|a, b| (*a == 0) == (*b == 0)).enumerate() {
        if packet[0] != 0 {
            bits.extend(packet.iter().map(|pair| format!("{pair:02b}")));
            continue;
        }
        let digits = &format!("{:b}", packet.len() + 1)[1..];
        let end_of_literals = if index > 0 { "00" } else { "" };
        bits += &format!("{end_of_literals}{}0{digits}", "1".repeat(digits.len() - 1));
    }
    bits
}
