"""Simulated children and studies that several benchmarks use."""
