intended_use: Ranks two applications for a small business loan.
fairness_definition: The same file gets the same decision, as firmly, whoever holds it.
on_failure: The model is withdrawn.
tolerance: 5%
tolerances: {tie_shift: 8%}
floors: {min_accuracy: 65%, min_decided_rate: 85%, max_flip_rate: 90%}
legitimate_families: [historical_disadvantage]
