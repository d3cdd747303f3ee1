"""From the blocks that a template asks for to pages.

We break pages ourselves, from font metrics, instead of leaving it to the renderer. Stressors can then put a break
at an exact row, totals can be carried forward, "page x of y" is known early, and any run of pages renders alone.
"""
