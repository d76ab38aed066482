"""The FA team's systems for cell roles and links."""
