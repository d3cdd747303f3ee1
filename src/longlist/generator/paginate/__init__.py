"""From blocks to numbered sheets, in parts for a renderer. We break pages ourselves, so every renderer agrees."""
