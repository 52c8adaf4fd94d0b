"""Span: lanterns light up, and the child taps them in order or in reverse. It follows the Corsi block paradigm."""
