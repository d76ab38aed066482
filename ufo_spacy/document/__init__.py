"""The structure of a report: paragraphs, sections, table grids, captions and the cover."""
