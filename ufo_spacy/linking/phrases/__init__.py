"""Phrases: detection, context, segmentation and batching."""
