"""The object library and the view renderer."""
