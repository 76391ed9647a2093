"""Every sentence and table for a paper, and the Word file. `section.py` puts them together."""
