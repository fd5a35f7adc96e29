"""Each bin is a Gaussian whose covariance is the noise's plus, for every talker, a power times a full-rank shape."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Doubles, Floats, Spectrum
from engine.compute.elementary import f32, log
from engine.compute.jit import kernel
from engine.compute.threads import spread
from engine.room import hermitian
from engine.room.observation import POWER_FLOOR, Observation

LOADING = 1e-4
FLOOR = 1e-7  # uncorrelated whitened power in every bin
UNCERTAIN = 0.5  # the share of the posterior variance that counts as a talker's power


@dataclass(frozen=True, eq=False)
class FullRank:
    """The model of one observation, or of its lowest bins."""

    observation: Observation
    shapes: Doubles  # (4, talkers, bins): whitened covariances of recorded power one
    powers: Floats  # (talkers, bins, frames)
    noise: Floats  # (bins, frames): the factor on the observation's quiet covariance

    def sweep(self, emphasis: Floats | None = None) -> tuple[Doubles, Floats, float]:
        """One pass over the bins: the next shapes, each talker's posterior power, and the cost per bin.

        The shapes are the majorise-minimise step, in which a talker's bins count by `emphasis` (their powers, if none).
        """
        talkers, bins, frames = self.powers.shape
        sums, heard = np.empty((8, talkers, bins), np.float32), np.empty_like(self.powers)
        given = (*self._arrays(), self.observation.products, self.powers if emphasis is None else emphasis)
        cost = sum(spread(_sweep, bins, *given, sums, heard))
        inverses, pulls = sums.astype(np.float64).reshape(2, 4, talkers, bins)
        target = hermitian.sandwich(self.shapes, hermitian.loaded(pulls, 1e-6))
        shapes = hermitian.midpoint(hermitian.adjugate(hermitian.loaded(inverses, 1e-6)), target)
        return normalised(shapes, self.observation), heard, cost / (bins * frames)

    def images(self) -> Spectrum:
        """The multichannel Wiener filter's estimate of each talker, shape (talkers, 2, bins, frames)."""
        observation = self.observation
        images = np.empty((len(self.powers), *observation.spectrum.shape), np.complex64)
        recorded = observation.coloured(np.concatenate([self.shapes, observation.quiet[:, None]], axis=1))
        given = (np.ascontiguousarray(recorded), FLOOR * observation.mean, self.powers, self.noise)
        spread(_filter, images.shape[2], *given, observation.spectrum.view(np.float32), images.view(np.float32))
        return images

    def change_from(self, other: "FullRank") -> float:
        """How far the talkers' shares of the sound up to 2 kHz differ from another model's, in decibels."""
        power = self.observation.power[: len(self.noise) // 4 + 1]
        new, old = (model.powers[:, : len(power)] for model in (self, other))
        moved = np.square(new / new.sum(axis=0) - old / old.sum(axis=0)).sum(axis=0)
        return float(10 * np.log10(np.vdot(moved, power) / power.sum() + 1e-9))

    def lowest(self, bins: int) -> "FullRank":
        powers = np.ascontiguousarray(self.powers[:, :bins])
        return FullRank(self.observation, self.shapes[..., :bins], powers, self.noise[:bins])

    def with_lowest(self, low: "FullRank") -> "FullRank":
        bins = len(low.noise)
        shapes = np.concatenate([low.shapes, self.shapes[..., bins:]], axis=2)
        powers = np.concatenate([low.powers, self.powers[:, bins:]], axis=1)
        return FullRank(self.observation, shapes, powers, np.concatenate([low.noise, self.noise[bins:]]))

    def _arrays(self) -> tuple[Floats, ...]:
        return self.shapes.astype(f32, order="C"), self.observation.quiet.astype(f32), self.powers, self.noise


def normalised(shapes: Doubles, observation: Observation) -> Doubles:
    """Whitened covariances of the lowest bins, loaded and scaled to a recorded power of one."""
    shapes = hermitian.loaded(shapes, LOADING)
    return shapes / hermitian.dot(shapes, observation.mean[:, None, : shapes.shape[2]])


@kernel
def _sweep(
    low: int,
    high: int,
    shapes: Floats,
    quiet: Floats,
    powers: Floats,
    noise: Floats,
    products: Floats,
    emphasis: Floats,
    sums: Floats,
    heard: Floats,
) -> float:
    talkers, _, frames = powers.shape
    work = np.empty((8, frames), np.float32)  # S, then its inverse; and inv(S) X inv(S)
    cost = 0.0
    for f in range(low, high):
        for i in range(4):
            level, floor = quiet[i, f], f32(0 if i else FLOOR)
            for t in range(frames):
                work[i, t] = level * noise[f, t] + floor
            for k in range(talkers):
                level = shapes[i, k, f]
                for t in range(frames):
                    work[i, t] += level * powers[k, f, t]
        s0, s1, s2, s3, z0, z1, z2, z3 = work[0], work[1], work[2], work[3], work[4], work[5], work[6], work[7]
        x0, x1, x2, x3 = products[0, f], products[1, f], products[2, f], products[3, f]
        for t in range(frames):
            square = s0[t] * s0[t]
            z0[t] = f32(1) / max(square - s1[t] * s1[t] - s2[t] * s2[t] - s3[t] * s3[t], f32(1e-5) * square)
        for i in range(4):
            sign = f32(-1 if i else 1)
            for t in range(frames):
                work[i, t] *= sign * z0[t]
        trace, row = np.empty(frames, np.float32), f32(0)
        for t in range(frames):
            trace[t] = f32(2) * (s0[t] * x0[t] + s1[t] * x1[t] + s2[t] * x2[t] + s3[t] * x3[t])
            row += trace[t] - log(z0[t])
        cost += float(row)
        for i in range(3, -1, -1):
            inverse, product, pull = work[i], products[i, f], work[4 + i]
            if i:
                for t in range(frames):
                    pull[t] = trace[t] * inverse[t] + z0[t] * product[t]
            else:
                for t in range(frames):
                    z0[t] = trace[t] * inverse[t] - z0[t] * product[t]
        for k in range(talkers):
            for i in range(8):
                row = f32(0)
                for t in range(frames):
                    row += emphasis[k, f, t] * work[i, t]
                sums[i, k, f] = row
            r0, r1, r2, r3 = shapes[0, k, f], shapes[1, k, f], shapes[2, k, f], shapes[3, k, f]
            q0, q1, q2, q3 = r0 + (r1 * r1 + r2 * r2 + r3 * r3) / r0, r1 + r1, r2 + r2, r3 + r3  # R^2 / r0
            for t in range(frames):
                trace[t] = max(f32(1) - powers[k, f, t] * (q0 * s0[t] + q1 * s1[t] + q2 * s2[t] + q3 * s3[t]), f32(0))
            for t in range(frames):
                power = powers[k, f, t]
                image = max(power * (q0 * z0[t] + q1 * z1[t] + q2 * z2[t] + q3 * z3[t]), f32(0))
                heard[k, f, t] = power * (image + f32(UNCERTAIN) * trace[t]) + f32(POWER_FLOOR)
    return cost


@kernel
def _filter(
    low: int, high: int, shapes: Doubles, floor: Doubles, powers: Floats, noise: Floats, spectrum: Floats, out: Floats
) -> None:
    """In float64, since recorded shapes are nearly singular. The last shape is the noise's."""
    talkers, _, frames = powers.shape
    work = np.empty((4, frames))  # S, then inv(S) x
    for f in range(low, high):
        for i in range(4):
            level, least = shapes[i, talkers, f], floor[i, f]
            for t in range(frames):
                work[i, t] = level * noise[f, t] + least
            for k in range(talkers):
                level = shapes[i, k, f]
                for t in range(frames):
                    work[i, t] += level * powers[k, f, t]
        for t in range(frames):
            first, second, re, im = work[0, t] - work[1, t], work[0, t] + work[1, t], work[2, t], work[3, t]
            a, b = spectrum[0, f, 2 * t], spectrum[0, f, 2 * t + 1]
            c, d = spectrum[1, f, 2 * t], spectrum[1, f, 2 * t + 1]
            scale = 1 / (first * second - re * re - im * im)
            work[0, t], work[1, t] = scale * (second * a - re * c - im * d), scale * (second * b - re * d + im * c)
            work[2, t], work[3, t] = scale * (first * c - re * a + im * b), scale * (first * d - re * b - im * a)
        for k in range(talkers):
            first, second = shapes[0, k, f] - shapes[1, k, f], shapes[0, k, f] + shapes[1, k, f]
            re, im = shapes[2, k, f], shapes[3, k, f]
            for t in range(frames):
                power, a, b, c, d = powers[k, f, t], work[0, t], work[1, t], work[2, t], work[3, t]
                out[k, 0, f, 2 * t] = power * (first * a + re * c + im * d)
                out[k, 0, f, 2 * t + 1] = power * (first * b + re * d - im * c)
                out[k, 1, f, 2 * t] = power * (second * c + re * a - im * b)
                out[k, 1, f, 2 * t + 1] = power * (second * d + re * b + im * a)
