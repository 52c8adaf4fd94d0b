"""The player for tablets, in Chromium under Xvfb. Linux only."""
