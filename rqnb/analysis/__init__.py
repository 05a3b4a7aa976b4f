"""Asking what could happen: exact odds, simulation and comparison."""
