"""Class tournaments: who may see them, their forms, their jobs and their results."""
