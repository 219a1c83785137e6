"""The shared shape encoder: an object's whole box and axes, from a partial view of it."""
