"""Recognises what stands in a page's place, such as a bot challenge or an empty shell."""
