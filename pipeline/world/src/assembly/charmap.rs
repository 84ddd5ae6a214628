//! Which codes a piece of text stands for.

/// A tree of bytes, in which the longest match wins.
#[derive(Clone, Debug)]
pub(super) struct Charmap {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// Sorted by byte.
    next: Vec<(u8, u32)>,
    /// Empty where no text ends.
    codes: Vec<i32>,
}

impl Default for Charmap {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
        }
    }
}

impl Charmap {
    /// A measure of what a copy costs.
    pub fn size(&self) -> usize {
        (self.nodes.iter())
            .map(|node| size_of::<Node>() + size_of_val(&node.codes[..]))
            .sum()
    }

    pub fn insert(&mut self, text: &str, codes: Vec<i32>) {
        let mut at = 0;
        for byte in text.bytes() {
            at = match self.nodes[at]
                .next
                .binary_search_by_key(&byte, |edge| edge.0)
            {
                Ok(edge) => self.nodes[at].next[edge].1 as usize,
                Err(edge) => {
                    let new = self.nodes.len();
                    self.nodes[at].next.insert(edge, (byte, new as u32));
                    self.nodes.push(Node::default());
                    new
                }
            };
        }
        self.nodes[at].codes = codes;
    }

    /// Each character of `text` with its codes. One that is not mapped has none.
    pub fn split<'a>(&'a self, mut text: &'a str) -> impl Iterator<Item = (&'a str, &'a [i32])> {
        std::iter::from_fn(move || {
            let mut longest = (text.chars().next()?.len_utf8(), &[][..]);
            let mut node = &self.nodes[0];
            for (byte, len) in text.bytes().zip(1..) {
                let Ok(edge) = node.next.binary_search_by_key(&byte, |edge| edge.0) else {
                    break;
                };
                node = &self.nodes[node.next[edge].1 as usize];
                if !node.codes.is_empty() {
                    longest = (len, &node.codes[..]);
                }
            }
            let (character, rest) = text.split_at(longest.0);
            text = rest;
            Some((character, longest.1))
        })
    }

    /// The codes of `text`. A character that is not mapped stands for its own bytes.
    pub fn codes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = i32> {
        self.split(text).flat_map(|(character, codes)| {
            let own = character.bytes().filter(move |_| codes.is_empty());
            codes.iter().copied().chain(own.map(i32::from))
        })
    }

    /// A text that stands for exactly these codes.
    pub fn text_of(&self, codes: &[i32]) -> Option<String> {
        let mut pending = vec![(0, Vec::new())];
        while let Some((at, text)) = pending.pop() {
            let node: &Node = &self.nodes[at];
            if node.codes == codes {
                return String::from_utf8(text).ok();
            }
            let longer = |&(byte, next): &(u8, u32)| (next as usize, [&text[..], &[byte]].concat());
            pending.extend(node.next.iter().map(longer));
        }
        None
    }
}
