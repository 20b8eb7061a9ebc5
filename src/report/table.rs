//! Tables for a terminal: names to the left, figures to the right.

use std::fmt;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::source::printable;

pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new<'a>(titles: impl IntoIterator<Item = &'a str>) -> Table {
        Table(vec![titles.into_iter().map(str::to_owned).collect()])
    }

    /// One cell for each title.
    pub fn add(&mut self, row: impl IntoIterator<Item = String>) {
        self.0.push(row.into_iter().map(|cell| printable(&cell)).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| self.0.iter().map(|row| row[column].width()).max();
        let widths = (0..self.0[0].len()).filter_map(widest).collect_vec();
        let line = |row: &Vec<String>| {
            let mut cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column == 0 { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            cells.join("  ").trim_end().to_owned()
        };
        write!(f, "{}", self.0.iter().map(line).format("\n"))
    }
}
