"""From page pixels to transcripts, and how much of the answer each transcript keeps."""
