//! A directed graph with labels.

use super::canvas::Canvas;
use super::{Picture, dot, layered};

pub struct Graph {
    pub(super) title: String,
    /// Their labels, each of one line or more.
    pub(super) nodes: Vec<String>,
    pub(super) edges: Vec<Edge>,
}

/// Its ends are two different indices in [`Graph::nodes`].
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

impl Picture for Graph {
    fn dot(&self) -> String {
        dot::graph(self)
    }

    fn canvas(&self) -> Canvas {
        layered::draw(self)
    }
}
