"""What the pane beside a list shows, as Rich renderables."""
