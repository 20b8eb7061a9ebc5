//! Episodes, one after another, with their rewards.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Choice, Env, Observe};
use crate::budget::Limits;
use crate::cli::problems::Problem;
use crate::report::table::Table;
use crate::report::{episode, json};
use crate::search::{Engine, Episode, Options, Plan, Tactic, even_quota};
use crate::source::printable;

/// An episode's units, unless `--rlimit` says otherwise.
const DEFAULT_UNITS: u64 = 5_000_000;

pub struct Environment<'a> {
    arguments: &'a Env,
    problems: Vec<Problem>,
    actions: Vec<Tactic>,
    current: Option<Current>,
    finished: u64,
    solved: u64,
}

struct Current {
    problem: usize,
    episode: Episode,
    /// The graph or the text, which no step changes; `None` for features.
    sight: Option<Value>,
    steps: u32,
    last: Option<Tactic>,
    is_over: bool,
}

impl<'a> Environment<'a> {
    pub fn new(arguments: &'a Env, problems: Vec<Problem>) -> Self {
        let actions =
            Tactic::ALL.into_iter().filter(|it| !arguments.without.contains(it)).collect();
        Environment { arguments, problems, actions, current: None, finished: 0, solved: 0 }
    }

    fn units(&self) -> u64 {
        self.arguments.extent.rlimit.unwrap_or(DEFAULT_UNITS)
    }

    pub fn greeting(&self) -> Value {
        let mut greeting = episode::greeting(&self.actions);
        greeting["problems"] = self.problems.iter().map(|it| json::label(&it.label)).collect();
        greeting["limits"] = json!({"steps": self.arguments.max_steps, "units": self.units()});
        greeting
    }

    /// Without a choice, the problems take turns.
    pub fn reset(&mut self, problem: Option<Choice>, seed: Option<u64>) -> Result<Value, String> {
        let problem = match problem {
            Some(choice) => {
                choice.among(self.problems.iter().map(|it| it.label.name.as_str()), "problem")?
            }
            None => {
                self.current.as_ref().map_or(0, |last| (last.problem + 1) % self.problems.len())
            }
        };
        let extent = self.arguments.extent.settings();
        let goal =
            extent.goal(self.problems[problem].conjecture.clone(), seed.unwrap_or(extent.seed));
        let sight = match self.arguments.observe {
            Observe::Features => None,
            Observe::Graph => Some(episode::graph(&goal.conjecture)),
            Observe::Text => Some(episode::text(&goal.conjecture).into()),
        };
        let deadline = extent.time(None).and_then(|time| Instant::now().checked_add(time));
        let limits = Limits { deadline, ..Limits::of_units(self.units()) };
        let mut episode = Episode::new(
            Arc::new(goal),
            Options { engine: Engine::Auto, count: 1, jobs: 1, limits },
        );
        self.arguments.without.iter().for_each(|tactic| episode.leave_out(*tactic));
        let current = Current { problem, episode, sight, steps: 0, last: None, is_over: false };
        Ok(self.current.insert(current).reply(&self.actions))
    }

    /// A tactic that has nothing left to try costs a step, and no units.
    pub fn step(&mut self, action: &Choice, quota: Option<NonZeroU32>) -> Result<Value, String> {
        let tactic =
            self.actions[action.among(self.actions.iter().map(|it| it.name()), "action")?];
        let current = self.current.as_mut().filter(|it| !it.is_over);
        let current = current.ok_or("no episode is running; send a reset")?;
        let quota =
            move |tactic, slices| quota.map_or(even_quota(tactic, slices), |it| it.get().into());
        current.episode.advance(&Plan::only(tactic, quota), &mut |_| {});
        (current.steps, current.last) = (current.steps + 1, Some(tactic));
        let terminated = current.episode.is_solved();
        let truncated =
            !terminated && (current.episode.is_over() || current.steps >= self.arguments.max_steps);
        current.is_over = terminated || truncated;
        self.finished += u64::from(current.is_over);
        self.solved += u64::from(terminated);
        let Env { reward_success, reward_failure, reward_step, .. } = *self.arguments;
        let reward = if terminated {
            reward_success
        } else if truncated {
            reward_failure
        } else {
            reward_step
        };
        let mut reply = current.reply(&self.actions);
        json::merge(
            &mut reply,
            json!({"reward": reward, "terminated": terminated, "truncated": truncated}),
        );
        Ok(reply)
    }

    pub fn rendering(&self) -> String {
        let rate = 100 * self.solved / self.finished.max(1);
        let record = format!("solved {} of {} episodes ({rate}%)", self.solved, self.finished);
        let Some(Current { problem, episode, steps, last, is_over, .. }) = &self.current else {
            return record;
        };
        let mut table = Table::new(["tactic", "slices", "units", "state"]);
        for &tactic in &self.actions {
            let mark = if *last == Some(tactic) { '>' } else { ' ' };
            let state = if episode.is_available(tactic) { "ready" } else { "ended" };
            let [slices, units] =
                [episode.slices(tactic).into(), episode.spent(tactic)].map(|it| it.to_string());
            table.add([format!("{mark} {}", tactic.name()), slices, units, state.to_owned()]);
        }
        let state = match (is_over, episode.is_solved()) {
            (false, _) => "running",
            (true, true) => "solved",
            (true, false) => "failed",
        };
        format!(
            "{}: {state}, step {steps} of {}, {} of {} units\n{table}\n{record}",
            printable(&self.problems[*problem].label.to_string()),
            self.arguments.max_steps,
            episode.findings().units,
            self.units(),
        )
    }
}

impl Current {
    fn reply(&self, actions: &[Tactic]) -> Value {
        let observation = self.sight.clone().unwrap_or_else(|| self.episode.features().into());
        let mut info = episode::info(&self.episode, actions);
        json::merge(&mut info, json!({"problem": self.problem, "steps": self.steps}));
        json!({"observation": observation, "info": info})
    }
}
