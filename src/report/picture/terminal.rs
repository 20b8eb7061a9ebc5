//! Draws a cons tree with box-drawing characters. A list takes three lines.

use std::iter::{once, repeat_n};

use super::tree::{MAX_CONSES, Placed, Tree};
use crate::lisp::{Object, Printer};

/// A line that wraps would garble the picture, so conses are left out until it fits.
const MAX_COLUMNS: usize = 80;
const MAX_ROWS: usize = 16;
const GAP: usize = 2;

pub fn lines(name: &str, value: &Object, printer: &Printer) -> Vec<String> {
    let margin = name.chars().count() + 2;
    let fits = |tree: &Tree| {
        tree.place(width, GAP).iter().all(|it| margin + it.end <= MAX_COLUMNS && it.row < MAX_ROWS)
    };
    let mut trees =
        (1..=value.conses().min(MAX_CONSES)).rev().map(|n| Tree::new(value, n, printer));
    let tree = trees.find(fits).unwrap_or_else(|| Tree::new(value, 1, printer));
    let mut grid = Grid::default();
    grid.write(0, 0, name.chars().chain(once(':')));
    for Placed { node, x, row, end } in tree.place(width, GAP) {
        match node {
            Tree::Cons(_, cdr) => {
                let last = if matches!(**cdr, Tree::Cons(..)) { '─' } else { ' ' };
                let link = once('●').chain(repeat_n('─', end - x - 2)).chain(once(last));
                grid.write(2 * row, margin + x, link);
                grid.write(2 * row + 1, margin + x, once('│'));
            }
            Tree::Atom(text) | Tree::Elided(text) => grid.write(2 * row, margin + x, text.chars()),
        }
    }
    grid.0.into_iter().map(String::from_iter).collect()
}

/// Atoms are Latin-1, so each character takes one column.
fn width(node: &Tree) -> usize {
    match node {
        Tree::Cons(..) => 1,
        Tree::Atom(text) | Tree::Elided(text) => text.chars().count(),
    }
}

#[derive(Default)]
struct Grid(Vec<Vec<char>>);

impl Grid {
    /// Each line must be written from left to right.
    fn write(&mut self, line: usize, column: usize, text: impl Iterator<Item = char>) {
        self.0.resize(self.0.len().max(line + 1), Vec::new());
        self.0[line].resize(column, ' ');
        self.0[line].extend(text);
    }
}
