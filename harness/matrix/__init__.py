"""`compatrix run`: which of the catalog's cells, their replay, and the cells that their results call for."""
