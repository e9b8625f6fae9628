"""Tenfoot inside a browser's Worker. The other side is in `web/site/shell`."""
