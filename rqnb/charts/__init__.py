"""matplotlib pictures of a fight. They draw what the history and the rules hand them."""
