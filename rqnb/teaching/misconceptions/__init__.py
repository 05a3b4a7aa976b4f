"""What learners get wrong. Each is a house rule, and its docstring is what a teacher would say."""

# Importing them fills MISCONCEPTIONS.
from rqnb.teaching.misconceptions import blows, phases, skills, timing  # noqa: F401
