"""Sampling and filtering that several descriptors share."""
