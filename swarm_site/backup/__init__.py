"""A backup is a zip of a SQLite database, the stored files and the secret key, whichever database made it."""
