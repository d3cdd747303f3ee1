"""From pages of HTML to a finished PDF."""
