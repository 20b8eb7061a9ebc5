//! Writes shapes as SVG. It uses no identifiers, so that any number of pictures can share a page.

use layout::core::geometry::Point;
use unicode_width::UnicodeWidthStr;

use super::escape;

/// The classes of the shapes, for light and for dark.
pub const STYLE: &str = include_str!("picture.css");

pub const LINE_HEIGHT: f64 = 17.0;

/// Of the monospaced font that [`STYLE`] sets, rounded up.
const CHARACTER_WIDTH: f64 = 8.0;
const MARGIN: f64 = 12.0;
const HEAD_LENGTH: f64 = 8.0;

pub struct Canvas {
    title: String,
    shapes: String,
    /// The corners of all that is drawn.
    extent: Option<(Point, Point)>,
}

/// The room that the lines of `text` take.
pub fn text_size(text: &str) -> Point {
    let columns = text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    Point::new(columns as f64 * CHARACTER_WIDTH, text.lines().count() as f64 * LINE_HEIGHT)
}

impl Canvas {
    pub fn new(title: &str) -> Canvas {
        Canvas { title: escape(title), shapes: String::new(), extent: None }
    }

    pub fn rectangle(&mut self, class: &str, corner: Point, size: Point) {
        let shape = format!(
            r#"<rect class="{class}" x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" rx="4"/>"#,
            corner.x, corner.y, size.x, size.y
        );
        self.add(&shape, &[corner, corner.add(size)]);
    }

    pub fn text(&mut self, class: &str, centre: Point, text: &str) {
        let half = text_size(text).scale(0.5);
        for (row, line) in text.lines().enumerate() {
            let baseline = centre.y - half.y + (row as f64 + 0.75) * LINE_HEIGHT;
            let (x, line) = (centre.x, escape(line));
            let shape =
                format!(r#"<text class="{class}" x="{x:.1}" y="{baseline:.1}">{line}</text>"#);
            self.add(&shape, &[centre.sub(half), centre.add(half)]);
        }
    }

    /// A line of text below all that is drawn so far.
    pub fn caption(&mut self, text: &str) {
        let (least, most) = self.corners();
        let centre = Point::new(least.x + text_size(text).x / 2.0, most.y + 1.5 * LINE_HEIGHT);
        self.text("remark", centre, text);
    }

    /// Another picture, in a frame with a heading, below all that is drawn so far.
    pub fn panel(&mut self, heading: &str, inner: &Canvas) {
        let corner = Point::new(0.0, self.extent.map_or(0.0, |(_, most)| most.y + MARGIN));
        let ((least, most), words) = (inner.corners(), text_size(heading));
        let size = Point::new(words.x.max(most.x - least.x), words.y + MARGIN + most.y - least.y);
        self.rectangle("elided", corner, size.add(Point::splat(2.0 * MARGIN)));
        let start = corner.add(Point::splat(MARGIN));
        self.text("name", start.add(words.scale(0.5)), heading);
        let shift = pair(start.add(Point::new(0.0, words.y + MARGIN)).sub(least));
        self.add(&format!("<g transform=\"translate({shift})\">\n{}</g>", inner.shapes), &[]);
    }

    pub fn line(&mut self, from: Point, to: Point) {
        self.add(
            &format!(r#"<path class="link" d="M{} L{}"/>"#, pair(from), pair(to)),
            &[from, to],
        );
    }

    /// A line from a dot to an arrowhead.
    pub fn pointer(&mut self, from: Point, to: Point) {
        let dot = format!(r#"<circle class="tip" cx="{:.1}" cy="{:.1}" r="2.5"/>"#, from.x, from.y);
        self.add(&dot, &[from]);
        self.line(from, to);
        self.head(from, to);
    }

    /// A smooth curve from `start`, which leaves towards `exit`. Each later point comes after the
    /// control point that it is approached from.
    pub fn curve(&mut self, (start, exit): (Point, Point), rest: &[(Point, Point)]) {
        let mut path = format!("M{} C{}", pair(start), pair(exit));
        let mut points = vec![start, exit];
        for (index, &(control, point)) in rest.iter().enumerate() {
            let command = if index == 0 { "" } else { "S" };
            path += &format!(" {command}{} {}", pair(control), pair(point));
            points.extend([control, point]);
        }
        self.add(&format!(r#"<path class="link" d="{path}"/>"#), &points);
    }

    /// An arrowhead at `tip` that points away from `from`.
    pub fn head(&mut self, from: Point, tip: Point) {
        let back = from.sub(tip).scale(HEAD_LENGTH / from.distance_to(tip).max(f64::EPSILON));
        let (base, side) = (tip.add(back), Point::new(-back.y, back.x).scale(0.45));
        let corners = [tip, base.add(side), base.sub(side)];
        let points = corners.map(pair).join(" ");
        self.add(&format!(r#"<polygon class="tip" points="{points}"/>"#), &corners);
    }

    /// An element for a page that holds [`STYLE`].
    pub fn inline(&self) -> String {
        self.svg("")
    }

    /// A file of its own.
    pub fn document(&self) -> String {
        self.svg(&format!("<style>\n{STYLE}</style>\n"))
    }

    fn svg(&self, style: &str) -> String {
        let (Canvas { title, shapes, .. }, (least, most)) = (self, self.corners());
        let (x, y) = ((least.x - MARGIN).floor(), (least.y - MARGIN).floor());
        let (width, height) = ((most.x + MARGIN - x).ceil(), (most.y + MARGIN - y).ceil());
        let size = format!(r#"width="{width}" height="{height}""#);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" {size} viewBox="{x} {y} {width} {height}">
<title>{title}</title>
{style}<rect class="paper" x="{x}" y="{y}" {size}/>
{shapes}</svg>
"#
        )
    }

    fn corners(&self) -> (Point, Point) {
        self.extent.unwrap_or((Point::zero(), Point::zero()))
    }

    fn add(&mut self, shape: &str, points: &[Point]) {
        self.shapes.extend([shape, "\n"]);
        for &point in points {
            let (least, most) = self.extent.get_or_insert((point, point));
            *least = Point::new(least.x.min(point.x), least.y.min(point.y));
            *most = Point::new(most.x.max(point.x), most.y.max(point.y));
        }
    }
}

fn pair(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}
