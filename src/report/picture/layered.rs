//! Draws a graph in layers, as the `layout` crate places it.

use itertools::Itertools;
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, LineEndKind, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::canvas::{Canvas, text_size};
use super::graph::{Edge, Graph};

/// The layout cannot be interrupted, so its input is bounded.
const MAX_NODES: usize = 40;
const MAX_EDGES: usize = 60;

/// The room inside and around the box of a node, and of an edge's label.
const NODE_ROOM: (f64, f64) = (14.0, 28.0);
const LABEL_ROOM: (f64, f64) = (2.0, 28.0);

pub fn draw(graph: &Graph) -> Canvas {
    let nodes = &graph.nodes[..graph.nodes.len().min(MAX_NODES)];
    let edges = graph.edges.iter().filter(|edge| edge.from.max(edge.to) < nodes.len());
    let edges = edges.take(MAX_EDGES).collect_vec();
    let mut canvas = Canvas::new(&graph.title);
    if nodes.is_empty() {
        canvas.caption("no atoms");
    } else {
        visual(nodes, &edges).do_it(false, false, false, &mut canvas);
    }
    let (atoms, arrows) = (graph.nodes.len() - nodes.len(), graph.edges.len() - edges.len());
    if atoms + arrows > 0 {
        canvas.caption(&format!("not drawn: {atoms} of the atoms and {arrows} of the arrows"));
    }
    canvas
}

fn visual(nodes: &[String], edges: &[&Edge]) -> VisualGraph {
    let mut visual = VisualGraph::new(Orientation::TopToBottom);
    // The crate looks for cycles by following every path, which takes exponential time. So it
    // gets edges that all point down, from the top on: no path yet leaves the end of a new one.
    visual.dag.set_validate(false);
    let boxes = nodes.iter().map(|text| element(text, NODE_ROOM, StyleAttr::simple()));
    let handles = boxes.map(|node| visual.add_node(node)).collect_vec();
    let heights = heights(nodes.len(), edges);
    let top = |edge: &&&Edge| std::cmp::Reverse(heights[edge.from].max(heights[edge.to]));
    for &&Edge { from, to, ref label } in edges.iter().sorted_by_key(top) {
        // A label is a box without a fill, since the crate may move its own labels onto a node.
        let look = StyleAttr { fill_color: None, ..StyleAttr::simple() };
        let label = visual.add_node(element(label, LABEL_ROOM, look));
        let (line, arrow) =
            (Arrow { end: LineEndKind::None, ..Arrow::default() }, Arrow::default());
        if heights[from] > heights[to] {
            visual.add_edge(line, handles[from], label);
            visual.add_edge(arrow, label, handles[to]);
        } else {
            visual.add_edge(arrow.reverse(), handles[to], label);
            visual.add_edge(line, label, handles[from]);
        }
    }
    visual
}

fn element(text: &str, (inside, around): (f64, f64), look: StyleAttr) -> Element {
    let size = text_size(text).add(Point::splat(inside));
    Element {
        pos: Position::new(Point::zero(), size, Point::zero(), Point::splat(around)),
        ..Element::create(ShapeKind::new_box(text), look, Orientation::LeftToRight, size)
    }
}

/// Each node's place in a depth-first postorder. Only an edge that closes a cycle climbs.
fn heights(count: usize, edges: &[&Edge]) -> Vec<usize> {
    fn visit(node: usize, edges: &[&Edge], seen: &mut [bool], order: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            let leaving = edges.iter().filter(|edge| edge.from == node);
            leaving.for_each(|edge| visit(edge.to, edges, seen, order));
            order.push(node);
        }
    }
    let (mut seen, mut order) = (vec![false; count], Vec::new());
    (0..count).for_each(|node| visit(node, edges, &mut seen, &mut order));
    (0..count).sorted_by_key(|&height| order[height]).collect()
}

/// Graphs of boxes and arrows call for no line, circle or clip.
impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        corner: Point,
        size: Point,
        look: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.rectangle(if look.fill_color.is_some() { "atom" } else { "paper" }, corner, size);
    }

    fn draw_text(&mut self, centre: Point, text: &str, look: &StyleAttr) {
        self.text(if look.fill_color.is_some() { "value" } else { "remark" }, centre, text);
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (at_start, at_end): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let &[(start, exit), .., (entry, end)] = path else { return };
        self.curve((start, exit), &path[1..]);
        if at_start {
            self.head(exit, start);
        }
        if at_end {
            self.head(entry, end);
        }
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_graphs_keep_every_node_and_arrowhead() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let count = random.usize(1..12);
            let mut text = || vec!["x".repeat(random.usize(1..20)); random.usize(1..4)].join("\n");
            let (nodes, label) = ((0..count).map(|_| text()).collect(), text());
            let ends =
                (0..random.usize(..20)).map(|_| (random.usize(..count), random.usize(..count)));
            let ends = ends.unique().filter(|(from, to)| from != to);
            let edges = ends.map(|(from, to)| Edge { from, to, label: label.clone() });
            let graph = Graph { title: String::new(), nodes, edges: edges.collect() };
            let svg = draw(&graph).inline();
            assert_eq!(svg.matches(r#"class="atom""#).count(), count);
            assert_eq!(svg.matches("<polygon").count(), graph.edges.len());
            assert!(!svg.contains("NaN"), "{svg}");
        }
    }
}
