"""What the drivers of the Python SDKs have in common. Each has a module `sdk` for the names that differ."""
