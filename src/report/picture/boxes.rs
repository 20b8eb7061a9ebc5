//! Draws cons trees as boxes and pointers, one value below another.

use layout::core::geometry::Point;

use super::canvas::{Canvas, text_size};
use super::tree::{Forest, Placed, Tree};

/// A cons is two squares with this side.
const SIDE: f64 = 24.0;
const ROW: f64 = 46.0;
const GAP: usize = 22;
const PADDING: f64 = 6.0;

pub fn draw(forest: &Forest) -> Canvas {
    let (mut canvas, mut top) = (Canvas::new(&forest.title), 0.0);
    for (name, tree) in forest.trees() {
        let (tail, tip) =
            (Point::new(-(GAP as f64), top + SIDE / 2.0), Point::new(0.0, top + SIDE / 2.0));
        canvas.text("name", tail.sub(Point::new(text_size(name).x / 2.0 + PADDING, 0.0)), name);
        canvas.line(tail, tip);
        canvas.head(tail, tip);
        let placed = tree.place(width, GAP);
        placed.iter().for_each(|node| draw_node(node, top, &mut canvas));
        top += placed.iter().map(|node| node.row + 1).max().unwrap_or(0) as f64 * ROW;
    }
    canvas
}

fn width(node: &Tree) -> usize {
    match node {
        Tree::Cons(..) => 2 * SIDE as usize,
        Tree::Atom(text) | Tree::Elided(text) => {
            (text_size(text).x + 2.0 * PADDING).max(SIDE) as usize
        }
    }
}

fn draw_node(&Placed { node, x, row, end }: &Placed, top: f64, canvas: &mut Canvas) {
    let corner = Point::new(x as f64, top + row as f64 * ROW);
    let at = |across: f64, down: f64| corner.add(Point::new(across, down));
    let (size, half) = (Point::new(width(node) as f64, SIDE), SIDE / 2.0);
    match node {
        Tree::Cons(..) => {
            canvas.rectangle("cons", corner, size);
            canvas.line(at(SIDE, 0.0), at(SIDE, SIDE));
            canvas.pointer(at(half, half), at(half, ROW));
            canvas.pointer(at(SIDE + half, half), at((end - x) as f64, half));
        }
        Tree::Atom(text) => {
            canvas.rectangle("atom", corner, size);
            canvas.text("value", at(size.x / 2.0, half), text);
        }
        Tree::Elided(text) => {
            canvas.rectangle("elided", corner, size);
            canvas.text("remark", at(size.x / 2.0, half), text);
        }
    }
}
