"""An assignment as one file, which a colleague imports into another course or another site."""
