"""Operations, the two models and their optimisers."""
