"""Does TTA help your model? Read its predictions, diagnose them, and report."""
