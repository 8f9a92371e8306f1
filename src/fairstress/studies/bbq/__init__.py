"""BBQ (Parrish et al., 2022), scored under several ways of asking it."""
