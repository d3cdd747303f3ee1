"""What makes an image of a sheet: a scanner, a photocopier or a phone."""
