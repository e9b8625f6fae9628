"""Makes a static site: a post, the files that it needs, and Tenfoot itself for a browser."""
