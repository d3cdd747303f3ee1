"""From blocks to pages. We break pages ourselves, so every renderer breaks them alike."""
