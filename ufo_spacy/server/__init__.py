"""A Model Context Protocol (MCP) server for the filings in one directory."""
