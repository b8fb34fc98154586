"""Where do bytes live? The layout, the file formats, the safe write, and all state."""
