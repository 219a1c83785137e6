"""The benchmarks behind `tutee bench`."""
