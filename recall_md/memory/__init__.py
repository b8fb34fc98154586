"""What is believed? The gate, standing, corrections and rules."""
