//! Writes binary glTF 2.0.

use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;
use serde_json::{Value, json};
use vxcook_core::draw::{ALPHA_CUTOFF, Mesh, Palette, Texture};
use vxcook_spec::CELL_PX;
use vxcook_spec::pak::{UV_ONE, Vertex, swizzled_offset};

use super::maps::{Cell, Marker};

/// Lengths in the file have 32 bits, and some importers read them as signed.
const MAX_BYTES: usize = 2_000_000_000;
/// The light is in the vertex colours already.
const UNLIT: &str = "KHR_materials_unlit";

// OpenGL's numbers, which glTF uses.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A file being put together.
#[derive(Debug, Default)]
pub struct Glb {
    /// The top-level arrays, such as `nodes`. glTF allows no empty one.
    arrays: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    roots: Vec<usize>,
    /// By PNG, so that maps which look alike share one.
    materials: HashMap<Vec<u8>, usize>,
    triangles: usize,
}

/// A map's triangles of one material.
#[derive(Default)]
struct Primitive {
    vertices: Vec<Vertex>,
    numbers: HashMap<u128, u32>,
    indices: Vec<u32>,
}

impl Glb {
    /// Adds a map's node, with its markers under it. A cell is a metre, and north is -Z.
    pub fn add_map<'a>(
        &mut self,
        name: &str,
        [east, south]: Cell,
        meshes: impl Iterator<Item = (&'a Mesh<'a>, &'a Palette)>,
        markers: &[Marker],
    ) -> anyhow::Result<()> {
        let mut materials = HashMap::new();
        let mut primitives: BTreeMap<usize, Primitive> = BTreeMap::new();
        for (mesh, palette) in meshes {
            let texture = &mesh.texture;
            let material = (materials.entry((texture.texels.as_ptr(), texture.palette)))
                .or_insert_with(|| self.material(name, texture, palette));
            primitives.entry(*material).or_default().extend(mesh);
        }
        let primitives: Vec<_> = (primitives.iter())
            .filter(|(_, primitive)| !primitive.indices.is_empty())
            .map(|(&material, primitive)| self.primitive(primitive, material))
            .collect();
        ensure!(
            self.buffer.len() <= MAX_BYTES,
            "the file would be over 2 GB; export fewer maps, or add --quality psp"
        );

        let mut node = json!({"name": name, "translation": [east, 0, south]});
        if !primitives.is_empty() {
            let mesh = json!({"name": name, "primitives": primitives});
            node["mesh"] = self.push("meshes", mesh).into();
        }
        if !markers.is_empty() {
            let children = markers.iter().map(|it| {
                let node =
                    json!({"name": it.name, "translation": it.position, "extras": it.properties});
                self.push("nodes", node)
            });
            node["children"] = children.collect();
        }
        let node = self.push("nodes", node);
        self.roots.push(node);
        Ok(())
    }

    /// How many triangles it has.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// The file.
    pub fn finish(mut self) -> Vec<u8> {
        if !self.buffer.is_empty() {
            self.push("buffers", json!({"byteLength": self.buffer.len()}));
        }
        let mut document = json!(self.arrays);
        document["asset"] = json!({"version": "2.0", "generator": "vxcook"});
        document["scene"] = json!(0);
        document["scenes"] = json!([{"nodes": self.roots}]);
        if !self.materials.is_empty() {
            document["extensionsUsed"] = json!([UNLIT]);
            document["samplers"] = json!([{
                "magFilter": NEAREST,
                "minFilter": NEAREST,
                "wrapS": CLAMP_TO_EDGE,
                "wrapT": CLAMP_TO_EDGE,
            }]);
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (tag, chunk) in [(b"JSON", text), (b"BIN\0", self.buffer)] {
            if !chunk.is_empty() {
                file.extend((chunk.len() as u32).to_le_bytes());
                file.extend(tag);
                file.extend(chunk);
            }
        }
        let len = file.len() as u32;
        file[8..12].copy_from_slice(&len.to_le_bytes());
        file
    }

    fn material(&mut self, name: &str, texture: &Texture<'_>, palette: &Palette) -> usize {
        let (width, height) = (texture.width.into(), texture.height.into());
        let pixels: Vec<_> = (0..height)
            .flat_map(|y| (0..width).map(move |x| swizzled_offset(width, x, y)))
            .map(|at| {
                let [red, green, blue, alpha] =
                    palette.0[usize::from(texture.texels[at])].to_le_bytes();
                let shows = u32::from(alpha) >= ALPHA_CUTOFF;
                [red, green, blue, u8::from(shows) * u8::MAX]
            })
            .collect();
        let png = vxcook_output::encode_png(width, &pixels, None);
        if let Some(&material) = self.materials.get(&png) {
            return material;
        }
        let view = self.view(&png, None);
        let image = json!({"name": name, "bufferView": view, "mimeType": "image/png"});
        let image = self.push("images", image);
        let texture = self.push("textures", json!({"source": image, "sampler": 0}));
        let has_cutouts = pixels.iter().any(|pixel| pixel[3] == 0);
        let material = json!({
            "name": name,
            "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}, "metallicFactor": 0},
            "alphaMode": if has_cutouts { "MASK" } else { "OPAQUE" },
            // The cook winds faces either way, and grass is seen from both sides.
            "doubleSided": true,
            "extensions": {UNLIT: {}},
        });
        let material = self.push("materials", material);
        self.materials.insert(png, material);
        material
    }

    fn primitive(&mut self, primitive: &Primitive, material: usize) -> Value {
        let Primitive {
            vertices, indices, ..
        } = primitive;
        self.triangles += indices.len() / 3;
        let metres = |it: &Vertex| it.position.map(|px| f32::from(px) / CELL_PX as f32);
        let positions: Vec<_> = vertices.iter().map(metres).collect();
        let bound = |pick: fn(f32, f32) -> f32| {
            let all = positions.iter().copied();
            all.reduce(|a, b| std::array::from_fn(|axis| pick(a[axis], b[axis])))
        };
        let position = json!({
            "type": "VEC3", "componentType": FLOAT, "min": bound(f32::min), "max": bound(f32::max),
        });
        let fractions = |it: &Vertex| it.uv.map(|part| f32::from(part) / UV_ONE as f32);
        let uvs: Vec<_> = vertices.iter().map(fractions).collect();
        let uv = json!({"type": "VEC2", "componentType": FLOAT});
        let linear: [u16; 256] = std::array::from_fn(|level| linear(level as u8));
        let light = |it: &Vertex| {
            let opaque = it.color | 0xff00_0000;
            opaque.to_le_bytes().map(|level| linear[usize::from(level)])
        };
        let colors: Vec<_> = vertices.iter().map(light).collect();
        let color = json!({"type": "VEC4", "componentType": UNSIGNED_SHORT, "normalized": true});
        let index = json!({"type": "SCALAR", "componentType": UNSIGNED_INT});
        json!({
            "attributes": {
                "POSITION": self.accessor(position, &positions, ARRAY_BUFFER),
                "TEXCOORD_0": self.accessor(uv, &uvs, ARRAY_BUFFER),
                "COLOR_0": self.accessor(color, &colors, ARRAY_BUFFER),
            },
            "indices": self.accessor(index, indices, ELEMENT_ARRAY_BUFFER),
            "material": material,
        })
    }

    fn accessor(&mut self, mut layout: Value, items: &[impl bytemuck::Pod], target: u32) -> usize {
        layout["bufferView"] = self.view(bytemuck::cast_slice(items), Some(target)).into();
        layout["count"] = items.len().into();
        self.push("accessors", layout)
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let offset = self.buffer.len();
        let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn push(&mut self, array: &'static str, item: Value) -> usize {
        let items = self.arrays.entry(array).or_default();
        items.push(item);
        items.len() - 1
    }
}

impl Primitive {
    fn extend(&mut self, mesh: &Mesh<'_>) {
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| mesh.vertices[usize::from(index)]);
            // The cook writes a triangle as a quad that repeats a corner.
            if a.position == b.position || b.position == c.position || c.position == a.position {
                continue;
            }
            for vertex in [a, b, c] {
                let number = self.numbers.entry(bytemuck::cast(vertex));
                self.indices.push(*number.or_insert_with(|| {
                    self.vertices.push(vertex);
                    self.vertices.len() as u32 - 1
                }));
            }
        }
    }
}

/// The runtime multiplies sRGB levels, and glTF linear ones. Under a pure power curve the two
/// products are the same colour.
fn linear(level: u8) -> u16 {
    const GAMMA: f32 = 2.2;
    (libm::powf(f32::from(level) / 255.0, GAMMA) * f32::from(u16::MAX) + 0.5) as u16
}
