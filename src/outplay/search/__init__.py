"""The searches, in plain Python. A kernel is run as it stands or compiled; its driver is run."""
