"""Paper A, section 3: from unlabelled videos to questions with their answers' spans."""
