"""The slider-and-figure mechanism, and one module of figures for each lesson."""
