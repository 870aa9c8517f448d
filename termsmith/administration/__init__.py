"""What reaches through every package: deleting a project or a round, and claiming an annotator's work."""
