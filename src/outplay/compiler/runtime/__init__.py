"""Machine code: making it from LLVM's text, keeping it on disk, and calling it."""
