"""Paper B (Kim, Tang and Bansal, 2020): choosing an answer, and the frames that show it."""
