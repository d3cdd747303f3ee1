"""The vocabulary of forms that someone has filled in: by hand, in type or on screen."""
