"""Any other game. It has no rules of its own, and keeps what the table names in its set-up."""
