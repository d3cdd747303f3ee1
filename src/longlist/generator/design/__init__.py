"""How a document looks, as data: the one owner of the fonts and lengths that measuring and the CSS share."""
