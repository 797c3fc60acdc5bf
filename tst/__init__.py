"""Text style transfer from unpaired sentences."""
