"""From a layout to grids, sections and facts."""
