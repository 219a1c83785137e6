"""The MuJoCo world, and the only place that knows true poses."""
