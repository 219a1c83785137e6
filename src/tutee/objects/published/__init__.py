"""The learners of the talk by Seabra Lopes (2019), which the default is measured against."""
