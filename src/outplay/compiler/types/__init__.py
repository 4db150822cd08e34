"""What the compiler knows about values, and how they lie in memory."""
