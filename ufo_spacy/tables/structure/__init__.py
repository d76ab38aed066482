"""Table structure: header rows, label cells, row hierarchy and header paths."""
