"""What fine-tuning and preference data holds: refusals, topics and the framing of groups."""
