"""The MuJoCo world, and the only place that knows true poses.

- Grasps hold by friction alone: 1.0 at the rubber pads, and 0.5 elsewhere. Contacts use an elliptic
  cone, 2 ms steps and no-slip iterations, since MuJoCo's defaults let a gripped object creep out.
- The arm has gravity compensation, the real torque limits, and the gains of both ROS 2 drivers
  (600, 600, 600, 600, 250, 150 and 50 Nm/rad, no integral term). It cannot touch itself here; the
  planner checks that.
- The force on the hand comes 20 ms late, with an assumed bias of up to 3.5 N on each axis and noise
  of 0.15 N.
- A reflex trips at 20 N along any axis, or at 12 to 20 Nm in a joint, as in multipanda_ros2.
- A concave mesh is cut into up to 48 convex parts, to within 2 mm, which are cached.
- Mass lies in the surface, since a scan need not be closed. By default it is the lesser of 1,500
  kg/m3 of material and 600 kg/m3 of the hull, kept within 15 to 800 g.
- A quick frame for watching takes 60 ms of simulated time.

Unless a comment names a source, constants are in SI units, and were set by judgement or by trial.
None was measured on a real arm.
"""
