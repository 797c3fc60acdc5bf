"""B-GST and G-GST (Sudhakar et al., 2019) delete a sentence's style words and write it anew."""
