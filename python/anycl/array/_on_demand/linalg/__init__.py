"""Matrix factorisations, and what follows from them."""
