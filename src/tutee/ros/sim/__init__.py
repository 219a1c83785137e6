"""The simulator's world behind the topics and actions of a real camera and driver."""
