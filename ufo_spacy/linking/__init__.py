"""Links phrases of the prose to the table cells that they refer to."""
