"""Scheduling, the run store, resume and batch jobs."""
