"""Past conversations, and the memories that are proposed from them."""
