"""Reduces the output of jarfs and of javap to the same facts, and compares them."""
