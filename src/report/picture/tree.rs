//! Cons trees cut down to a size that can be drawn, and placed with cdrs across and cars down.

use super::canvas::Canvas;
use super::{Picture, boxes, dot, label, terminal};
use crate::lisp::{Object, Printer};

/// No picture shows more conses of one value.
pub const MAX_CONSES: usize = 100;

/// Values, each with its name.
pub struct Forest {
    pub(super) title: String,
    values: Vec<(String, Object)>,
    printer: Printer,
}

pub enum Tree {
    Cons(Box<Tree>, Box<Tree>),
    Atom(String),
    /// Says how much is left out.
    Elided(String),
}

/// A node with its left edge and its row.
pub struct Placed<'a> {
    pub node: &'a Tree,
    pub x: usize,
    pub row: usize,
    /// For a cons, the left edge of its cdr. Its car is straight below it.
    pub end: usize,
}

impl Forest {
    pub fn new(
        title: &str,
        values: impl IntoIterator<Item = (Object, Object)>,
        printer: Printer,
    ) -> Forest {
        let values = values.into_iter().map(|(name, value)| (label(&printer.print(&name)), value));
        Forest { title: title.to_owned(), values: values.collect(), printer }
    }

    /// Drops the atoms, of which a picture says nothing new.
    pub fn without_atoms(mut self) -> Option<Forest> {
        self.values.retain(|(_, value)| value.is_cons());
        (!self.values.is_empty()).then_some(self)
    }

    pub fn terminal_lines(&self) -> Vec<String> {
        let each = self.values.iter();
        each.flat_map(|(name, value)| terminal::lines(name, value, &self.printer)).collect()
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = (&str, Tree)> {
        let each = self.values.iter();
        each.map(|(name, value)| (name.as_str(), Tree::new(value, MAX_CONSES, &self.printer)))
    }
}

impl Picture for Forest {
    fn dot(&self) -> String {
        dot::forest(self)
    }

    fn canvas(&self) -> Canvas {
        boxes::draw(self)
    }
}

impl Tree {
    /// Keeps up to `most` conses, which also bounds every recursion over the tree. A car and a cdr
    /// that are both too large share them evenly.
    pub fn new(value: &Object, most: usize, printer: &Printer) -> Tree {
        match (value.conses(), most.checked_sub(1)) {
            (0, _) => Tree::Atom(label(&printer.print(value))),
            (1, None) => Tree::Elided("… 1 cons".to_owned()),
            (count, None) if count >= u32::MAX as usize => Tree::Elided("… billions".to_owned()),
            (count, None) => Tree::Elided(format!("… {count} conses")),
            (_, Some(rest)) => {
                let (car, cdr) = (value.car(), value.cdr());
                let share = car.conses().min((rest / 2).max(rest.saturating_sub(cdr.conses())));
                let [car, cdr] = [(car, share), (cdr, rest - share)]
                    .map(|(part, most)| Box::new(Tree::new(part, most, printer)));
                Tree::Cons(car, cdr)
            }
        }
    }

    /// In preorder. A cdr stands `gap` clear of its cons and of all that hangs below that.
    pub fn place(&self, width: fn(&Tree) -> usize, gap: usize) -> Vec<Placed<'_>> {
        let mut placed = Vec::new();
        self.place_at((0, 0), width, gap, &mut placed);
        placed
    }

    /// Returns the right edge of the whole tree.
    fn place_at<'a>(
        &'a self,
        (x, row): (usize, usize),
        width: fn(&Tree) -> usize,
        gap: usize,
        placed: &mut Vec<Placed<'a>>,
    ) -> usize {
        let (index, right) = (placed.len(), x + width(self));
        placed.push(Placed { node: self, x, row, end: right });
        let Tree::Cons(car, cdr) = self else { return right };
        let end = car.place_at((x, row + 1), width, gap, placed).max(right) + gap;
        placed[index].end = end;
        cdr.place_at((end, row), width, gap, placed)
    }
}
