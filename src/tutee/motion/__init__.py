"""Placement goals, paths and pick-and-place.

1. Goals (`places`). The table is a 5 mm height map, which also holds whatever was seen and is no
   object. The cross-entropy method searches x, y and yaw, and the height comes from lowering the
   object onto the map. It seeks a place well inside the concept, nearby, roomy and in view. For a
   goal in the air, all six degrees of freedom are searched.
2. `choice`. Up to 48 goals are paired with every grasp and tried from the cheapest, taught grasps
   first. If no pair works, the object is put down another way for a new grasp, at most twice.
3. Paths (`planner`). A straight move in joint space is tried, then one over the top, then OMPL's
   RRT-Connect, keeping 2.5 cm from objects. A corner is rounded where that is as clear. Ruckig
   times each leg, on this machine, taking 0.3 s to reach full acceleration.
4. The grasp (`handling`). Over the object, the camera measures the arm against its joints, and the
   way in is corrected. A finger that meets the object backs off.
5. The `load`. After the lift, and again over the goal, the camera finds how the object hangs, and
   the rest is planned for that. One that should stay level and swings by over 30 degrees is put
   back.
6. `touch`. The last centimetres go at 12 mm/s. The hand opens only when three things agree: the
   force has risen by 3 N over the load's own, the hand has stopped sinking at about the expected
   height, and the camera sees the support in place and nothing new nearby. With a driver that
   reports no force, a stall stands in for it, or a load that pries the fingers apart or steers the
   hand.
7. The `verdict`. A new view must show the object, still standing, and score the relation over 0.8.

Before each trajectory, from any planner, `checks` tests the joints' range, velocity, acceleration
and jerk, the workspace, the table and the obstacles, between the knots too. It must start at the
measured joints, and end within 0.05 rad of its target. Fingers that are under 0.8 mm apart hold
nothing, whatever width was expected.

Unless a comment says otherwise, constants are in metres, radians and seconds, and were set by
judgement or by trial in simulation. None was tuned on a real arm.
"""
