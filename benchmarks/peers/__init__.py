"""Termsmith beside doccano, Label Studio and Potato. docs/peers.md has the method."""
