"""From trees to findings and edits. Pure, and ignorant of every particular format."""
