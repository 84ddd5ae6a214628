//! The area that an object covers.

use super::document::{member, number};
use crate::data::Value;

/// The most points of a polygon that are kept.
const MAX_POINTS: usize = 4096;

/// An object's place and form, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    /// The point that it turns about, and that `corner` and a polygon's points count from.
    pub pivot: [f64; 2],
    pub corner: [f64; 2],
    pub size: [f64; 2],
    /// Degrees clockwise.
    pub rotation: f64,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Rectangle,
    Ellipse,
    Polygon(Vec<[f64; 2]>),
    Line(Vec<[f64; 2]>),
    /// A point or a text, which covers nothing.
    Mark,
}

impl Outline {
    pub(super) fn of(object: &Value, origin: [f64; 2]) -> Self {
        let has = |key| {
            object
                .get(key)
                .is_some_and(|it| it.as_bool() != Some(false))
        };
        let form = match () {
            () if has("polygon") => Form::Polygon(points(member(object, "polygon"))),
            () if has("polyline") => Form::Line(points(member(object, "polyline"))),
            () if has("ellipse") => Form::Ellipse,
            () if has("point") || has("text") => Form::Mark,
            () => Form::Rectangle,
        };
        Self {
            pivot: [
                origin[0] + number(object, "x"),
                origin[1] + number(object, "y"),
            ],
            corner: [0.0; 2],
            size: ["width", "height"].map(|key| number(object, key).max(0.0)),
            rotation: number(object, "rotation") % 360.0,
            form,
        }
    }

    /// Where a point of the map lies, from the corner of the object before it was turned.
    pub fn local(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x, y] = turned([x - self.pivot[0], y - self.pivot[1]], -self.rotation);
        [x - self.corner[0], y - self.corner[1]]
    }

    pub fn contains(&self, point: [f64; 2]) -> bool {
        let ([x, y], [width, height]) = (self.local(point), self.size);
        match &self.form {
            Form::Rectangle => (0.0..width).contains(&x) && (0.0..height).contains(&y),
            Form::Ellipse => {
                let [x, y] = [2.0 * x / width - 1.0, 2.0 * y / height - 1.0];
                x * x + y * y <= 1.0
            }
            Form::Polygon(points) => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let crossed = edges.filter(|(a, b)| {
                    (a[1] > y) != (b[1] > y)
                        && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                });
                crossed.count() % 2 == 1
            }
            Form::Line(_) | Form::Mark => false,
        }
    }

    /// Its corners or points on the map.
    pub fn points(&self) -> Vec<[f64; 2]> {
        let [width, height] = self.size;
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        let own = match &self.form {
            Form::Polygon(points) | Form::Line(points) if !points.is_empty() => &points[..],
            _ => &corners,
        };
        let placed = own.iter().map(|[x, y]| {
            let [x, y] = turned([x + self.corner[0], y + self.corner[1]], self.rotation);
            [x + self.pivot[0], y + self.pivot[1]]
        });
        placed.collect()
    }

    /// The least and the greatest x and y.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        let grown = |[least, most]: [[f64; 2]; 2], [x, y]: [f64; 2]| {
            [
                [least[0].min(x), least[1].min(y)],
                [most[0].max(x), most[1].max(y)],
            ]
        };
        self.points()
            .into_iter()
            .fold([[f64::MAX; 2], [f64::MIN; 2]], grown)
    }
}

/// A list of points in JSON, or `x,y x,y` in XML.
fn points(value: &Value) -> Vec<[f64; 2]> {
    let listed = value.as_list().unwrap_or_default().iter();
    let listed = listed.map(|point| [number(point, "x"), number(point, "y")]);
    let typed = value
        .as_str()
        .unwrap_or("")
        .split_whitespace()
        .filter_map(|pair| {
            let (x, y) = pair.split_once(',')?;
            Some([x.parse().ok()?, y.parse().ok()?])
                .filter(|point: &[f64; 2]| point.iter().all(|it| it.is_finite()))
        });
    listed.chain(typed).take(MAX_POINTS).collect()
}

fn turned([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    if degrees == 0.0 {
        return [x, y];
    }
    // The platform's own sine would make the pak depend on the platform.
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    [x * cosine - y * sine, x * sine + y * cosine]
}
