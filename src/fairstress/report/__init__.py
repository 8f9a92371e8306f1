"""Findings as people read them: in the terminal, as a page, in CI and as an evidence pack."""
