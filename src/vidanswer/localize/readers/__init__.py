"""Paper A's readers (section 4): RC, cycle consistency, and fusion with frames."""
