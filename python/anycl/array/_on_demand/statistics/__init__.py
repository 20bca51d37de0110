"""Statistics, set operations and numerical calculus."""
