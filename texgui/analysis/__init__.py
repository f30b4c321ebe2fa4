"""Work within and between single images: regions, like texture, defects and comparisons."""
