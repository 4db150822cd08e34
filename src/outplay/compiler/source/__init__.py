"""What is read from Python: functions as syntax trees, and the constants that they name."""
