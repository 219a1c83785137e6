"""A plan in words, for the person who confirms it."""

from __future__ import annotations

from tutee.motion.plans import Plan


def intent(plan: Plan) -> str:
    """All that a person agrees to by confirming it."""
    subject = f"Object {plan.step.moving}"
    if not plan.moves:
        return f"{subject} is as asked already (score {plan.score:.2f}). Nothing needs to move."
    subject += " (@{:.2f},{:.2f})".format(*plan.shape.centre)
    seconds = sum(leg.duration for leg in plan.trajectories)
    if plan.detour:
        subject = f"The arm would first take another look with its wrist camera. {subject}"
    if plan.grasp is None:
        what = "take another look with its wrist camera" if plan.detour else "back off"
        words = f"The arm would {what}, to see the table"
    elif plan.goal is None:
        words = f"{subject} would be lifted"
    else:
        x, y, _ = plan.shape.moved(plan.goal).centre
        rest = f"rest {where}" if (where := plan.rests_on) else "stay in the hand"
        why = ", to take another grasp" if plan.halfway else ""
        why += f", after a fall of {100 * plan.drop:.0f} cm" if plan.drop else ""
        words = f"{subject} would go to {x:.2f},{y:.2f} and {rest}{why}"
    return " ".join(filter(None, [f"{words}, in {seconds:.0f} s.", plan.leeway]))
