"""The results of Shah and Zhou. L(x, w) is the loss of the answer 1, and W the top ability."""

from proofs.shah_zhou import (
    example_1,
    example_2,
    example_3,
    example_4,
    example_5,
    full_models,
    hunt,
    minimisers,
    proposition_2,
    regularisers,
    section_3,
    sharpness,
    theorem_1,
    theorem_3,
)

CLAIMS = (
    *section_3.CLAIMS,
    *theorem_1.CLAIMS,
    *sharpness.CLAIMS,
    *hunt.CLAIMS,
    *proposition_2.CLAIMS,
    *example_1.CLAIMS,
    *example_2.CLAIMS,
    *example_3.CLAIMS,
    *example_4.CLAIMS,
    *example_5.CLAIMS,
    *full_models.CLAIMS,
    *theorem_3.CLAIMS,
    *minimisers.CLAIMS,
    *regularisers.CLAIMS,
)
