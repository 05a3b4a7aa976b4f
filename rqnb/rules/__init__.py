"""The rules. They never roll or decide anything themselves: they ask the table."""
