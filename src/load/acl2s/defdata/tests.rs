//! Recognisers and layouts against what the real `defdata` answers.
