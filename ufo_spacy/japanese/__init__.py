"""Parsers for Japanese notation: numbers, units, dates, periods and labels."""
