"""Cell roles: model features, row patterns, and annotation of tables."""
