"""All wording: the sentence for each question and event."""
