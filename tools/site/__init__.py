"""Build the course as a static site, with sliders that need no kernel."""
