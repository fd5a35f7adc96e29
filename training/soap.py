"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of Shampoo's preconditioner. It suits short trainings."""

import torch

_MOMENTUM, _MEMORY = 0.95, 0.99
_REFRESH = 20


class Soap:
    """Optimises matrices, or stacks of them."""

    def __init__(self, parameters, decay: float = 0.01) -> None:
        self._slots = [{"value": parameter} for parameter in parameters]
        self._decay, self._steps = decay, 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Move along the gradients, and clear them."""
        self._steps += 1
        correction = (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for slot in self._slots:
            value = slot["value"]
            gradient, value.grad = value.grad, None
            _average(slot, "rows", gradient @ gradient.mT, _MEMORY)
            _average(slot, "columns", gradient.mT @ gradient, _MEMORY)
            if self._steps % _REFRESH == 1:
                slot["left"], slot["right"] = (torch.linalg.eigh(slot[side].double())[1].float() for side in _SIDES)
            left, right = slot["left"], slot["right"]
            mean = _average(slot, "mean", gradient, _MOMENTUM)
            square = _average(slot, "square", (left.mT @ gradient @ right) ** 2, _MEMORY)
            direction = (left.mT @ mean @ right * correction / (square.sqrt() + 1e-8)).clamp(-1, 1)
            value.mul_(1 - rate * self._decay).sub_(left @ direction @ right.mT, alpha=rate)


_SIDES = ("rows", "columns")


def _average(slot: dict, name: str, latest: torch.Tensor, memory: float) -> torch.Tensor:
    return slot.setdefault(name, torch.zeros_like(latest)).lerp_(latest, 1 - memory)
