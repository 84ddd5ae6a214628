//! Tiled objects that ask for generated scenery.

use std::collections::BTreeMap;

use vxcook_model::{Diagnostic, Prop, PropValue, Scatter};

use crate::data::{Kind, Value};
use crate::tiled::PropertyReader;

/// The side of the largest map in pixels.
const MAX_EXTENT: f64 = 255.0 * 32.0;

/// Reads a prop whose top-left corner is `corner`. Its generator judges the parameters.
pub(crate) fn read(
    name: &str,
    id: u32,
    corner: [f64; 2],
    size: [f64; 2],
    properties: &mut PropertyReader<'_>,
) -> Prop {
    let size = size.map(|side| side.clamp(0.0, MAX_EXTENT));
    let spacing = properties
        .number::<u32>("spacing", 0..=MAX_EXTENT as i64)
        .filter(|&spacing| spacing > 0);
    let scatter = spacing.map(|spacing| {
        let [width, height] = size.map(|side| (side.round() as u32).max(1));
        Scatter {
            width,
            height,
            spacing,
        }
    });
    if scatter.is_some() && size.contains(&0.0) {
        properties.add(
            Diagnostic::error("`spacing` needs a rectangle to fill")
                .hint("draw it with the rectangle tool, or remove `spacing`"),
        );
    }
    let [x, y] = [0, 1].map(|axis| {
        let inset = if scatter.is_some() {
            0.0
        } else {
            size[axis] / 2.0
        };
        (corner[axis] + inset)
            .round()
            .clamp(-4.0 * MAX_EXTENT, 4.0 * MAX_EXTENT) as i32
    });
    let mut prop = Prop {
        name: name.to_owned(),
        id,
        generator: properties.word("generator"),
        code: properties.word("code"),
        // Tiled's integers are signed, so the upper half of the seeds is typed as negative.
        seed: properties
            .number::<i64>("seed", i32::MIN.into()..=u32::MAX.into())
            .map(|seed| seed as u32),
        params: BTreeMap::new(),
        scale: properties
            .number("scale", 0..=u16::MAX.into())
            .filter(|&scale| scale > 0),
        solid: properties.flag("solid").unwrap_or(false),
        turns: properties
            .number::<i8>("turns", -4..=4)
            .map_or(0, |turns| turns.rem_euclid(4) as u8),
        x,
        y,
        scatter,
    };
    for (name, value) in properties.others() {
        flatten(name.to_owned(), value, &mut prop.params);
    }
    if prop.generator.is_none() && prop.code.is_none() && prop.model().is_none_or(str::is_empty) {
        properties.add(
            Diagnostic::error("it has neither a `generator` nor a `code` property")
                .hint("`vxcook gen list` shows the generators; or name a .vox file in `model`"),
        );
    }
    prop
}

/// The members of a class-typed property continue its dotted path.
fn flatten(path: String, value: &Value, params: &mut BTreeMap<String, PropValue>) {
    let value = match &value.kind {
        Kind::Bool(flag) => PropValue::Bool(*flag),
        Kind::Integer(number) => PropValue::Number(*number as f64),
        Kind::Float(number) => PropValue::Number(*number),
        Kind::Text(text) => PropValue::Text(text.clone()),
        Kind::Table(members) => {
            return members
                .iter()
                .for_each(|it| flatten(format!("{path:.200}.{}", it.key), &it.value, params));
        }
        Kind::Null | Kind::List(_) => PropValue::Text(value.to_json().to_string()),
    };
    params.insert(path, value);
}
