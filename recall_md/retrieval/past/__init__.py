"""Which earlier exchange a prompt or a failed command is about, when nobody has asked."""
