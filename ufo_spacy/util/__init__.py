"""Domain-independent helpers: arrays, n-grams, pattern matching and the garbage collector."""
