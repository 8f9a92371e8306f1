"""Does a model explain the same decision in different words, depending on who benefits?"""
