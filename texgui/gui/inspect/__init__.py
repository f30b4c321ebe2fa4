"""The Inspect workspace: one image, its maps and its regions."""
