"""Print the course: the decks, the lecture notes, the scripts, the figures and the papers."""
