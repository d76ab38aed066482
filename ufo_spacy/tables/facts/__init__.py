"""Facts: each value of a table with its unit, period and scope."""
