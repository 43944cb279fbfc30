"""How each framework is installed, and how a call is written in each mode."""
