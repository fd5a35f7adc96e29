"""How convincing each cluster is as a talker of its own."""

from engine.arrays import Floats
from engine.room.clusters import Assignment, Mixture
from engine.room.places import Places


def convictions(places: Places, assignment: Assignment, mixture: Mixture, votes: Floats) -> Floats:
    """Positive for a cluster that holds a fair share of the onsets."""
    mass = assignment.posterior.reshape(len(places), -1) @ votes[0].ravel()
    return mass / (mass.sum() + 1e-9) - 0.15
