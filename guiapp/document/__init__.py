"""What the user is working on. It has no widgets: views observe it through signals."""
