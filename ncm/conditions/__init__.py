"""When a rule applies: what a condition can speak of, the search for those that pay, and their wording."""
