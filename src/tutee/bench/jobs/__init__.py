"""Whole jobs from one sentence each, in the rough cell, judged by the true poses."""

from tutee.bench.jobs.report import run

__all__ = ["run"]
