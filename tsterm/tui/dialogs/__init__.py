"""What opens over the panes: prompts, lists, help, and the open, simulate and export dialogs."""
