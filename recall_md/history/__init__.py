"""Past conversations: read from the hosts' transcripts, kept word for word, and summed up."""
