"""The Evaluate workspace: scores on the labelled folder, and sweeps of parameters."""
