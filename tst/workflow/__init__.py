"""The steps, each a function from input folders to an output folder."""
