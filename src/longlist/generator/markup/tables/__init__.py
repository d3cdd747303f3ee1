"""What a table holds, before any width is known, and the stressors that change that."""
