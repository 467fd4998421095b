"""What the drivers of the SDK 2.x and of the packages that are built on it share."""
