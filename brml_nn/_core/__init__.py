"""What the numerical packages share. Nothing here is public."""
