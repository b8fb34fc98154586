"""The door that hosts call. Everything here is imported lazily, as somebody is waiting."""
