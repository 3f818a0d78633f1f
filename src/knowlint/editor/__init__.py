"""What an editor asks about a workspace: hover, navigation, completion and edits. Pure, and free of any protocol."""
