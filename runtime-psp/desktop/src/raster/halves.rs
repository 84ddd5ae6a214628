//! Draws the window's frames on two cores. A save waits for the frame in hand and then for its own.

use std::thread;

use vxcook_core::draw::DrawList;

use super::Renderer;

/// A renderer for the top half of the screen, and one for the bottom half.
#[derive(Debug)]
pub struct Halves([Renderer; 2]);

impl Default for Halves {
    fn default() -> Self {
        let [mut top, mut bottom] = [(); 2].map(|()| Renderer::default());
        let middle = top.target.picture.height / 2;
        (top.target.rows.end, bottom.target.rows.start) = (middle, middle);
        Self([top, bottom])
    }
}

impl Halves {
    /// Draws a frame, and gives the pixels of each half.
    pub fn draw(&mut self, list: &DrawList<'_>) -> [&[u32]; 2] {
        let [top, bottom] = &mut self.0;
        let is_shared = thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, || _ = bottom.draw(list));
            top.draw(list);
            helper.is_ok()
        });
        if !is_shared {
            bottom.draw(list);
        }
        self.0.each_ref().map(|Renderer { target, .. }| {
            let width = target.picture.width;
            &target.picture.pixels[target.rows.start * width..target.rows.end * width]
        })
    }
}
