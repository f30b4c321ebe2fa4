"""The index of a folder, distances, ranking and relevance feedback."""
