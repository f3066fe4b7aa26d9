"""The files that a programme edits: slides.pptx and summary.docx."""
