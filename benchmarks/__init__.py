"""Speed and statistical targets. Run one from the checkout, as in `python -m benchmarks.speed.export`."""
