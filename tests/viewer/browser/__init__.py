"""The site, opened from disk in a real browser. As a package, these tests share one browser and one site."""
