"""Classification and retrieval scores on labelled sets."""
