"""Reading images, folders and labels; writing tables, maps and projects."""
