"""The local web page: thin routes and templates over the same questions and reports as the command line."""
