"""What the release eb69508 offered and wrote, which every later version must still take."""
