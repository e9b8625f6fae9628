"""The native engine: a rule compiled to WebAssembly, and run on every core."""
