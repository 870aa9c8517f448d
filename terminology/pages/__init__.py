"""The pages under "Terminology"."""
