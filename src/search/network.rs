//! A saved policy: a small network that scores each tactic from the features.

use serde::Deserialize;

use super::{Features, Tactic};

const VERSION: u64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is no saved policy: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error("its format has version {0}, and this Pythia reads version {VERSION}")]
    Version(u64),
    #[error("it names the {0} `{1}`, which this Pythia lacks")]
    Name(&'static str, String),
    #[error("layer {0} needs a row of {1} weights for each of its biases")]
    Layer(usize, usize),
    #[error("its last layer must give one score for each of its actions")]
    Scores,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "pythia-policy")]
    version: u64,
}

#[derive(Deserialize)]
struct Saved {
    features: Vec<String>,
    actions: Vec<String>,
    layers: Vec<Layer>,
}

#[derive(Debug, Deserialize)]
struct Layer {
    weights: Vec<Vec<f64>>,
    biases: Vec<f64>,
}

/// Features and tactics are saved by name, so a policy outlives additions to either.
#[derive(Debug)]
pub struct Network {
    /// Indices into the features.
    inputs: Vec<usize>,
    outputs: Vec<Tactic>,
    layers: Vec<Layer>,
}

impl Network {
    /// The default policy. `docs/performance.md` says how it was trained.
    pub fn learned() -> Network {
        Network::read(include_bytes!("learned.json")).expect("the learned policy is well formed")
    }

    pub fn read(json: &[u8]) -> Result<Network, NetworkError> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice::<Header>(json)?.version {
            VERSION => {}
            other => return Err(NetworkError::Version(other)),
        }
        let Saved { features, actions, layers } = serde_json::from_slice(json)?;
        let names = Features::names();
        let input = |name: String| {
            names.iter().position(|it| *it == name).ok_or(NetworkError::Name("feature", name))
        };
        let output = |name: String| Tactic::named(&name).ok_or(NetworkError::Name("action", name));
        let inputs = features.into_iter().map(input).collect::<Result<Vec<_>, _>>()?;
        let outputs = actions.into_iter().map(output).collect::<Result<Vec<_>, _>>()?;
        let mut width = inputs.len();
        for (number, Layer { weights, biases }) in (1..).zip(&layers) {
            if weights.len() != biases.len() || weights.iter().any(|row| row.len() != width) {
                return Err(NetworkError::Layer(number, width));
            }
            width = biases.len();
        }
        if width != outputs.len() || layers.is_empty() {
            return Err(NetworkError::Scores);
        }
        Ok(Network { inputs, outputs, layers })
    }

    /// For each tactic that the network names.
    pub fn scores(&self, features: &[f64]) -> [Option<f64>; Tactic::ALL.len()] {
        let mut values: Vec<f64> = self.inputs.iter().map(|at| features[*at]).collect();
        for (depth, Layer { weights, biases }) in self.layers.iter().enumerate() {
            let floor = if depth + 1 < self.layers.len() { 0.0 } else { f64::MIN };
            let unit = |(row, bias): (&Vec<f64>, &f64)| {
                (bias + row.iter().zip(&values).map(|(a, b)| a * b).sum::<f64>()).max(floor)
            };
            values = weights.iter().zip(biases).map(unit).collect();
        }
        let mut scores = [None; Tactic::ALL.len()];
        self.outputs
            .iter()
            .zip(values)
            .for_each(|(tactic, score)| scores[tactic.index()] = Some(score));
        scores
    }
}
