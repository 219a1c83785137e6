"""The teacher node's services, one module for each thing that can be taught."""
