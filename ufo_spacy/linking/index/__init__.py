"""Per-report indexes, built once and compared with many phrases."""
