"""How a PDF is built: rewriting what a renderer drew, so that the page looks the same and the file does not."""
