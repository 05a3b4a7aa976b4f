"""All wording: the sentence for each prompt and event."""
