"""Read what students hand in: zips, course systems' file names, and notebooks of every format."""
