//! MagicaVoxel's `.vox` files.

use std::collections::BTreeMap;

use vxcook_model::{Diagnostic, Rgb, VoxModel};

/// The longest side of a prop, which is also that of MagicaVoxel's largest model.
const MAX_SIDE: i64 = 256;
/// The most voxels and nodes that a scene may come to, counting every copy.
const MAX_VISITS: usize = 1 << 24;
const MAX_DEPTH: usize = 64;

type Point = [i64; 3];
type Attributes<'a> = BTreeMap<&'a [u8], &'a [u8]>;

enum Node {
    /// Its child and its layer, and how it turns and moves that child.
    Transform {
        child: u32,
        layer: u32,
        turn: u8,
        by: Point,
    },
    Group(Vec<u32>),
    Shape(u32),
}

#[derive(Default)]
struct File<'a> {
    /// Each model's size, and its voxels as x, y, z and colour.
    models: Vec<(Point, &'a [[u8; 4]])>,
    nodes: BTreeMap<u32, Node>,
    hidden_layers: Vec<u32>,
    palette: Option<Vec<Rgb>>,
}

/// Reads all that is visible in a file as one model.
pub(crate) fn parse(bytes: &[u8]) -> Result<VoxModel, Diagnostic> {
    let error =
        |message: &str| Diagnostic::error(message).hint("save it again from MagicaVoxel, as .vox");
    if !bytes.starts_with(b"VOX ") {
        return Err(error("the file is not a MagicaVoxel model"));
    }
    let file = File::read(bytes).ok_or_else(|| error("the model is damaged or cut short"))?;
    let mut budget = MAX_VISITS;
    let voxels = match file.nodes.contains_key(&0) {
        true => file.voxels(0, 0, &mut budget),
        // Without a scene, further models are the frames of an animation.
        false => file.model(0, &mut budget),
    };
    let voxels = voxels.ok_or_else(|| error("the model's scene is damaged, or too large"))?;
    // MagicaVoxel's y points north and its z up.
    let placed = || voxels.iter().map(|&([x, y, z], color)| ([x, z, -y], color));
    let ends = |axis: usize| {
        Some([
            placed().map(|it| it.0[axis]).min()?,
            placed().map(|it| it.0[axis]).max()?,
        ])
    };
    let [Some(east), Some(up), Some(south)] = [0, 1, 2].map(ends) else {
        return Err(Diagnostic::error("the model has no voxels")
            .hint("build something in it, or show its layer"));
    };
    let size @ [width, height, depth] = [east, up, south].map(|[least, most]| most - least + 1);
    if size.iter().any(|&side| side > MAX_SIDE) {
        let message = format!(
            "the model is {width} by {height} by {depth} voxels, and a side may have {MAX_SIDE}"
        );
        return Err(Diagnostic::error(message).hint("each voxel is one pixel, so make it smaller"));
    }
    let mut cells = vec![0; (width * height * depth) as usize];
    placed().for_each(|([x, y, z], color)| {
        cells[(((y - up[0]) * depth + z - south[0]) * width + x - east[0]) as usize] = color
    });
    Ok(VoxModel::new(
        size.map(|side| side as i32),
        file.palette.unwrap_or_else(default_palette),
        cells,
    ))
}

impl<'a> File<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let (mut file, mut size) = (Self::default(), [0; 3]);
        let mut rest = Bytes(bytes.get(8..)?);
        while !rest.0.is_empty() {
            // A chunk's children follow it, so they can be read as its siblings.
            let (id, len, children) = (rest.take(4)?, rest.number()?, rest.number()?);
            let mut chunk = Bytes(rest.take(len)?);
            rest.0.get(..children as usize)?;
            match id {
                b"SIZE" => {
                    size = [chunk.number()?, chunk.number()?, chunk.number()?].map(i64::from)
                }
                b"XYZI" => {
                    let len = chunk.number()?.checked_mul(4)?;
                    file.models.push((size, chunk.take(len)?.as_chunks().0));
                }
                b"RGBA" => {
                    file.palette = Some(
                        chunk
                            .take(255 * 4)?
                            .chunks(4)
                            .map(|it| [it[0], it[1], it[2]])
                            .collect(),
                    )
                }
                b"LAYR" | b"nTRN" | b"nGRP" | b"nSHP" => {
                    let (number, is_hidden) = (
                        chunk.number()?,
                        chunk.attributes()?.get(&b"_hidden"[..]) == Some(&&b"1"[..]),
                    );
                    match id {
                        b"LAYR" => file.hidden_layers.extend(is_hidden.then_some(number)),
                        _ if is_hidden => drop(file.nodes.insert(number, Node::Group(Vec::new()))),
                        _ => drop(file.nodes.insert(number, chunk.node(id)?)),
                    }
                }
                _ => {}
            }
        }
        file.hidden_layers.sort_unstable();
        Some(file)
    }

    /// A model's voxels in half voxels from its middle, which keeps turning exact.
    fn centred(&self, model: u32, budget: &mut usize) -> Option<Vec<(Point, u8)>> {
        let &(size, voxels) = self.models.get(model as usize)?;
        *budget = budget.checked_sub(voxels.len())?;
        let solid = voxels.iter().filter(|voxel| voxel[3] != 0);
        Some(
            solid
                .map(|voxel| {
                    (
                        [0, 1, 2].map(|axis| 2 * (i64::from(voxel[axis]) - size[axis] / 2) + 1),
                        voxel[3],
                    )
                })
                .collect(),
        )
    }

    fn model(&self, model: u32, budget: &mut usize) -> Option<Vec<(Point, u8)>> {
        self.centred(model, budget).map(whole)
    }

    fn voxels(&self, node: u32, depth: usize, budget: &mut usize) -> Option<Vec<(Point, u8)>> {
        *budget = budget.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let voxels = match self.nodes.get(&node)? {
            Node::Shape(model) => self.centred(*model, budget)?,
            Node::Group(children) => children
                .iter()
                .map(|&child| self.voxels(child, depth + 1, budget))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            Node::Transform { layer, .. } if self.hidden_layers.binary_search(layer).is_ok() => {
                Vec::new()
            }
            Node::Transform {
                child, turn, by, ..
            } => {
                // Two bits each name the axis that becomes x and y, and three more their signs.
                let [first, second] = [turn & 3, turn >> 2 & 3].map(usize::from);
                let axes = (first != second && first.max(second) < 3)
                    .then(|| [first, second, 3 - first - second])?;
                let moved = |at: Point| {
                    [0, 1, 2].map(|axis| {
                        at[axes[axis]] * if turn >> (4 + axis) & 1 == 0 { 1 } else { -1 }
                            + 2 * by[axis]
                    })
                };
                self.voxels(*child, depth + 1, budget)?
                    .into_iter()
                    .map(|(at, color)| (moved(at), color))
                    .collect()
            }
        };
        Some(if depth == 0 { whole(voxels) } else { voxels })
    }
}

fn whole(halves: Vec<(Point, u8)>) -> Vec<(Point, u8)> {
    halves
        .into_iter()
        .map(|(at, color)| (at.map(|at| at.div_euclid(2)), color))
        .collect()
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, len: u32) -> Option<&'a [u8]> {
        self.0.split_off(..len as usize)
    }

    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let len = self.number()?;
        self.take(len)
    }

    fn attributes(&mut self) -> Option<Attributes<'a>> {
        (0..self.number()?)
            .map(|_| Some((self.text()?, self.text()?)))
            .collect()
    }

    fn node(&mut self, id: &[u8]) -> Option<Node> {
        // A child, or how many children or models there are.
        let first = self.number()?;
        Some(match id {
            b"nGRP" => Node::Group((0..first).map(|_| self.number()).collect::<Option<_>>()?),
            b"nSHP" => Node::Shape(self.number()?),
            _ => {
                let (_reserved, layer, _frames, frame) = (
                    self.number()?,
                    self.number()?,
                    self.number()?,
                    self.attributes()?,
                );
                let numbers = |key: &[u8]| -> Vec<i32> {
                    let text = String::from_utf8_lossy(frame.get(key).copied().unwrap_or_default());
                    text.split(' ')
                        .filter_map(|number| number.parse().ok())
                        .collect()
                };
                let by = <[i32; 3]>::try_from(numbers(b"_t"))
                    .unwrap_or_default()
                    .map(i64::from);
                Node::Transform {
                    child: first,
                    layer,
                    turn: numbers(b"_r").first().map_or(0b0100, |&turn| turn as u8),
                    by,
                }
            }
        })
    }
}

/// What a file without a palette has: a cube of six levels without its black, then ramps of red,
/// green, blue and grey.
fn default_palette() -> Vec<Rgb> {
    let cube = (0..215_u8).map(|at| [at / 36, at / 6 % 6, at % 6].map(|level| 0xff - 0x33 * level));
    let levels = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
    let ramps = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
        .into_iter()
        .flat_map(|ramp: Rgb| levels.map(|level: u8| ramp.map(|on| on * level)));
    cube.chain(ramps).collect()
}
