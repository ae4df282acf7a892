"""Reading each host's transcripts. Nothing here writes to one."""
