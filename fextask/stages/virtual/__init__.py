"""The Stage of simulated children, on a virtual clock. Their parameters are assumptions, not findings."""
