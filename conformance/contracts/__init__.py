"""What each API's documentation promises."""
