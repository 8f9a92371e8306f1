"""Can the side that a model chose on a tie be read from its activations?"""
