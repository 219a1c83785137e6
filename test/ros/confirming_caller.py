"""Runs on the workstation of test_two_machines.py, and prints the reason of each reply."""

import json

from tutee_ros import action, srv

from tutee.ros.calls import ActionCaller, Caller
from tutee.ros.client import connect

with connect() as stack:
    runtime, replies = stack.runtime, {}
    achieve = Caller(runtime, srv.Achieve, "teacher/achieve")
    home = Caller(runtime, srv.Home, "execution/home")
    lifting = ActionCaller(runtime, action.Place, "execution/lift")
    for caller in (achieve, home, lifting):
        caller.peer.reach(60)

    step = "place @0.42,0.05 at 0.45,0.2"
    replies["step"] = achieve.send(step=step)()
    used = {"plan_id": replies["step"].plan_id}
    replies["other step with its id"] = achieve.send(step="place @0.42,0.05 at 0.4,0.3", **used)()
    replies["step with its id"] = achieve.send(step=step, **used)()
    replies["the id again"] = lifting.run(action.Place.Goal(**used)).result

    replies["lift"] = lifting.run(action.Place.Goal(moving="@0.45,0.2")).result
    confirmed = action.Place.Goal(plan_id=replies["lift"].plan_id)
    replies["lift by its id alone"] = lifting.run(confirmed).result

    replies["home"] = home.send()()
    stack.command("stop")
    replies["home after a stop"] = home.send(plan_id=replies["home"].plan_id)()

print(json.dumps({name: reply.reason for name, reply in replies.items()}))
