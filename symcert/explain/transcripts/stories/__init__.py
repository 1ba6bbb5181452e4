"""The story of each kind of problem: the words and formulas that its transcripts do not share with the others.

`regression` and `isotonic` add to `fits`, which uses `fit_losses`, `fit_tables` and `flows`. `nonlinear` adds to
`programs`, which uses `program_rows` and `dual_program`.
"""

from typing import Any

from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.stories.densities import DensityStory
from symcert.explain.transcripts.stories.isotonic import IsotonicStory
from symcert.explain.transcripts.stories.nonlinear import NonlinearStory
from symcert.explain.transcripts.stories.programs import ProgramStory
from symcert.explain.transcripts.stories.regression import RegressionStory
from symcert.model.problem import Problem

STORIES: dict[str, type[Story[Any]]] = {
    "regression": RegressionStory,
    "isotonic": IsotonicStory,
    "density": DensityStory,
    "program": ProgramStory,
    "nonlinear": NonlinearStory,
}


def story_of(problem: Problem) -> Story[Any]:
    return STORIES[problem.kind](problem)
