"""For figures that train many runs of their own, spread over several workers."""

from untaught.basics import Work
from untaught.training.run import Run
from untaught.training.settings import Settings


def trained(demo: str, settings: Settings, measured: bool = True) -> Work[Run]:
    """Unless its curves are wanted, the run is `measured` only at its end, which changes nothing else."""
    run = Run(demo, **settings)
    for stage in () if measured else run.curriculum.stages:
        stage.measure_every = stage.steps
    yield from run.training(run.lap_end)
    return run


def later_seed(settings: Settings, offset: int) -> Settings:
    return settings | {"seed": (settings["seed"] + offset) % 2**32}
