"""The largest input that is read. Each limit is over ten times the largest real report."""

MAX_BYTES = 128 * 2**20
"""Unpacked bytes in the pages of one filing."""

MAX_FILES = 10_000
"""Files in one directory or ZIP."""

MAX_ZIP_DEPTH = 3
"""ZIPs around a filing's own."""

MAX_TAGS = 2_000_000
"""Start and end tags in the pages of one filing."""

MAX_ATTRIBUTES = 500
"""Attributes of one tag. libxml2 takes quadratic time to add them to a tree."""

MAX_ELEMENT_DEPTH = 2_000
"""Elements nested in one another. Just above this depth, libxml2 stops building a tree."""

MAX_STYLE_CHARACTERS = 1_000_000
"""Characters in the style sheets of one page, or in one `style` attribute."""

MAX_SELECTOR_TESTS = 5_000_000
"""Pairs of an element and a CSS selector that has to be tested on it, in one page."""

MAX_CELLS = 250_000
"""Cells in the tables of one filing."""

MAX_CHARACTERS = 5_000_000
"""Visible text of one filing."""

MAX_TABLE_DEPTH = 32
"""Tables nested in one another."""

MAX_GRID_SLOTS = 1_000_000
"""Rows times columns, after spans, summed over the tables of one filing."""
