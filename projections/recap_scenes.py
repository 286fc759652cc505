"""Gathers a run of steps into the scenes of a recap: fights, rests, and the moments between them.

This works for any game. A game's events classify themselves with `milestone` (a turning point),
`landmark` (such as "fight" or "rest") and `blow` (an attack or a hit). Its panel (status display)
says who is present and whether they are resting.
"""

from collections.abc import Iterable, Iterator

from projections.recap_fights import Fight, FightBuilder, is_fighting
from projections.recap_moments import Moment, StepContext, moments_of
from projections.recap_rests import Rest, RestBuilder, is_resting

RecapScene = Moment | Fight | Rest


def gather_scenes(steps: Iterable[StepContext]) -> Iterator[RecapScene]:
    """Yield the scenes of these steps in order. At most one fight or rest is open at a time."""
    open_scene: FightBuilder | RestBuilder | None = None
    for context in steps:
        # A fight cuts a rest short, and a rest ends a fight.
        if is_fighting(context):
            if isinstance(open_scene, RestBuilder):
                # An ambush is often played out before the GM closes the rest that it broke.
                yield open_scene.interrupted()
            if not isinstance(open_scene, FightBuilder):
                open_scene = FightBuilder(context)
        elif isinstance(open_scene, FightBuilder) and is_resting(context):
            yield from open_scene.scenes()
            open_scene = None

        if open_scene is None:
            rest = context.before.rests.open or context.after.rests.open
            if rest is None:
                yield from moments_of(context)
                continue
            open_scene = RestBuilder(context.step.n, rest.kind)

        open_scene.add(context)
        if open_scene.is_over:
            yield from open_scene.scenes()
            open_scene = None
    if open_scene:
        yield from open_scene.scenes()
