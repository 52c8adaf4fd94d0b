"""Let children play on tablets: their tickets, and the results that come back."""
