"""The small typed program that every engine runs, and the records it runs on."""
