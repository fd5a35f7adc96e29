"""Plots of a fit, and what all plots share."""
