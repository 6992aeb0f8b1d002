"""PDFs. PDFium gives characters and their places; lines, tables and paragraphs are worked out from those."""
