"""The application: the contrast between arms, the page and the command line."""
