"""The docks and bars around the workspaces."""
