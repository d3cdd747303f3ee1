"""The checks of what is entered on a form."""
