//! An Alloy solution: one graph, or one for each state of a trace.

use itertools::Itertools;

use super::canvas::Canvas;
use super::{Graph, Picture, cut, dot, legible};
use crate::alloy::Solution;
use crate::report::alloy::arrivals;

/// A longer line about what changed is cut off.
const MAX_CHANGE: usize = 80;

pub struct Filmstrip {
    pub(super) title: String,
    /// Each with its caption.
    pub(super) frames: Vec<(String, Graph)>,
    is_trace: bool,
}

impl Filmstrip {
    pub fn of_solution(solution: &Solution) -> Filmstrip {
        let caption = |time: usize| match solution.loop_start {
            Some(start) if time + 1 == solution.states.len() => {
                format!("state {time}, then state {start} again")
            }
            Some(start) if time == start => format!("state {time}, where the loop starts"),
            _ => format!("state {time}"),
        };
        let frames = solution.states.iter().zip(arrivals(solution)).enumerate();
        let frames = frames.map(|(time, (state, changes))| {
            let changes = changes.iter().map(|change| cut(&legible(change), MAX_CHANGE));
            ([caption(time)].into_iter().chain(changes).join("\n"), Graph::of_instance(state))
        });
        Filmstrip {
            title: solution.states[0].command.clone(),
            frames: frames.collect(),
            is_trace: solution.loop_start.is_some(),
        }
    }
}

impl Picture for Filmstrip {
    fn dot(&self) -> String {
        if self.is_trace { dot::filmstrip(self) } else { self.frames[0].1.dot() }
    }

    fn canvas(&self) -> Canvas {
        if !self.is_trace {
            return self.frames[0].1.canvas();
        }
        let mut canvas = Canvas::new(&self.title);
        self.frames.iter().for_each(|(caption, graph)| canvas.panel(caption, &graph.canvas()));
        canvas
    }
}
