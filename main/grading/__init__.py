"""An assignment's grades: its rule, what each student earned by it, and the gradebook."""
