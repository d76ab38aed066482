"""One module for each component factory, and their base classes."""
