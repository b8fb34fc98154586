"""Reading in what was kept before us: the hosts' transcripts, and other tools' memory."""
