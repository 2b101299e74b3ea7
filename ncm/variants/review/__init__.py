"""A user's verdicts on the variant list: the marked sheet, and what its marks mean."""
