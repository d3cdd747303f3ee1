"""From a suite to a corpus on disk, and checking one."""
