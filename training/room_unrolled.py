"""`engine.room.refine` and its network again in PyTorch, so that the error of the output has a gradient.

The network's inputs come from the engine itself, and carry no gradient. Spectrograms are (bins, numbers, frames) here.
"""

import numpy as np
import torch

from engine.room import hermitian
from engine.room.evidence import PLANES, STEADY, Evidence
from engine.room.fullrank import FLOOR, LOADING, FullRank
from engine.room.network import CONTEXT, MESSAGE, PASSES, PATCH, REACHES, WIDTH
from engine.room.refine import LIMIT, SHAPE_STEPS
from engine.room.stages import NOISE

HIDDEN = 64
_FLIP = torch.tensor([1.0, -1, -1, -1])[:, None]


def new_parameters() -> dict[str, torch.Tensor]:
    """Each matrix, stacked over the passes."""
    shapes = {"enter": (WIDTH, PLANES * PATCH, 0.5), "steady": (WIDTH, STEADY, 0.3), "leave": (4 * PATCH, WIDTH, 0.01)}
    for block in range(len(REACHES)):
        shapes |= {f"mix.{block}": (HIDDEN, CONTEXT, 1.0), f"back.{block}": (WIDTH, HIDDEN, 0.3)}
    return {
        name: (torch.randn(PASSES, rows, columns) * scale / columns**0.5).requires_grad_()
        for name, (rows, columns, scale) in shapes.items()
    }


def unrolled(parameters: dict, model: FullRank, evidence: Evidence, direct: np.ndarray):
    """After each pass: the shapes (bins, 4, talkers), the powers, and the inverse of the summed covariance."""
    observation = model.observation
    products = torch.from_numpy(observation.products).transpose(0, 1).contiguous()
    quiet, mean = torch.from_numpy(observation.quiet.T[..., None]), torch.from_numpy(observation.mean.T[..., None])
    direct, shapes = (torch.from_numpy(array).permute(2, 0, 1) for array in (direct, model.shapes))
    flipped = products * _FLIP
    powers = torch.from_numpy(model.powers).transpose(0, 1)

    def inverted(shapes):
        total = torch.cat([shapes, quiet, torch.eye(4, 1).expand_as(quiet)], 2).float() @ levels
        adjugate = total * _FLIP
        scale = 1 / torch.maximum((total * adjugate).sum(1, keepdim=True), 1e-5 * total[:, :1].detach() ** 2)
        return adjugate * scale, scale

    def normalised(shapes):
        shapes = _loaded(shapes, LOADING)
        return shapes / (shapes * mean).sum(1, keepdim=True)

    state = 0
    for index in range(PASSES):
        heard = model.sweep()[1]
        features, steady, importance = map(torch.from_numpy, evidence.shown(model, heard))
        weights = {name: stack[index] for name, stack in parameters.items()}
        state = state + _product(weights["enter"], features.clone())
        state = state + _product(weights["steady"], steady)[..., None]
        for block, reach in enumerate(REACHES):
            state = _Block.apply(state, weights[f"mix.{block}"], weights[f"back.{block}"], importance, *reach)
        outputs = _product(weights["leave"], state).clamp(-LIMIT, LIMIT).unflatten(0, (4, PATCH))
        gain, emphasis, noise, plainness = outputs.permute(0, 3, 1, 2, 4).flatten(1, 2)

        powers = torch.from_numpy(np.sqrt(heard * model.powers)).transpose(0, 1) * gain.exp()
        noise = NOISE * noise.mean(1, keepdim=True).exp()
        levels = torch.cat([powers, noise, torch.full_like(noise, FLOOR)], 1)
        emphasis = (powers * emphasis.exp()).mT
        for _ in range(SHAPE_STEPS):
            inverse, scale = inverted(shapes)
            pull = 2 * (inverse * products).sum(1, keepdim=True) * inverse - scale * flipped
            inverses, pulls = (_loaded((each @ emphasis).double(), 1e-6) for each in (inverse, pull))
            target = 2 * (shapes * pulls).sum(1, keepdim=True) * shapes - _determinant(shapes) * pulls * _FLIP
            shapes = normalised(inverses * _FLIP / _determinant(inverses).sqrt() + target / _determinant(target).sqrt())
        plain = torch.sigmoid(4 * plainness.mean(-1).double() - 5)[:, None]
        shapes = normalised((1 - plain) * _loaded(shapes, 0) + plain * direct)

        arrays = (shapes.permute(1, 2, 0), powers.transpose(0, 1), noise[:, 0])
        model = FullRank(observation, *(array.detach().contiguous().numpy() for array in arrays))
        yield model, lambda shapes=shapes, powers=powers: _images(observation, shapes, powers, inverted(shapes)[0])


def _images(observation, shapes, powers, inverse):
    """The Wiener filter's output, shape (bins, talkers, 4, frames): real and imaginary parts of both channels."""
    whitening, colouring = (
        _real(torch.from_numpy(a.T[..., None])) for a in (observation.whitening, observation.colouring)
    )
    spectrum = torch.view_as_real(torch.from_numpy(observation.spectrum)).permute(1, 0, 3, 2).flatten(1, 2)
    a, b, c, d = (whitening[:, 0].float() @ spectrum).unbind(1)
    s0, s1, re, im = inverse.unbind(1)
    first, second = s0 - s1, s0 + s1
    parts = [first * a + re * c + im * d, first * b + re * d - im * c]
    parts += [second * c + re * a - im * b, second * d + re * b + im * a]
    filters = (colouring @ _real(shapes)).float().flatten(1, 2)
    return (filters @ torch.stack(parts, 1)).unflatten(1, (-1, 4)) * powers[:, :, None]


def _real(matrices):
    """Hermitian matrices (bins, 4, talkers) as real ones, (bins, talkers, 4, 4)."""
    basis = torch.from_numpy(hermitian.as_matrices(np.eye(4))).permute(2, 0, 1).contiguous()
    turn = torch.tensor([[0.0, -1], [1, 0]])
    real = torch.stack([torch.kron(each.real, torch.eye(2)) + torch.kron(each.imag, turn) for each in basis])
    return torch.einsum("fik,iab->fkab", matrices, real)


def _determinant(a):
    return torch.maximum((a * a * _FLIP).sum(1, keepdim=True), 1e-12 * a[:, :1] ** 2 + 1e-200)


def _loaded(a, loading):
    scale = (1 - loading) / torch.maximum(a[:, :1], (a[:, 1:].square().sum(1, keepdim=True) + 1e-200).sqrt())
    return torch.cat([torch.ones_like(scale), a[:, 1:] * scale], 1)


def _product(matrix, columns):
    return (matrix @ columns.flatten(1)).unflatten(1, columns.shape[1:])


class _Block(torch.autograd.Function):
    """`engine.room.network._block`. Its gradient is written out, since autograd is slow through so many slices.

    It multiplies in bfloat16, which halves the time on processors that have it.
    """

    @staticmethod
    def forward(saved, state, mix, back, importance, lag, step):
        context, mix, back = (
            torch.empty(CONTEXT, *state.shape[1:], dtype=torch.bfloat16),
            mix.bfloat16(),
            back.bfloat16(),
        )
        context[:WIDTH], context[-1] = state, 1
        timely, tonal, pooled = *context[: 2 * MESSAGE].split(MESSAGE), state[2 * MESSAGE :]
        before, after, below, above, others, in_frame, in_band = context[WIDTH:-1].split(MESSAGE)
        before[..., :lag], before[..., lag:] = 0, timely[..., :-lag]
        after[..., -lag:], after[..., :-lag] = 0, timely[..., lag:]
        below[:, :, :step], below[:, :, step:] = 0, tonal[:, :, :-step]
        above[:, :, -step:], above[:, :, :-step] = 0, tonal[:, :, step:]
        others[:] = (pooled.sum(1, keepdim=True) - pooled) / max(state.shape[1] - 1, 1)
        over_frame, over_band = importance / importance.sum(0), importance / importance.sum(1, keepdim=True)
        in_frame[:], in_band[:] = (pooled * over_frame).sum(2, keepdim=True), (pooled * over_band).sum(3, keepdim=True)
        hidden = (mix @ context.flatten(1)).relu_()
        saved.parts = context, hidden, mix, back, over_frame, over_band, lag, step
        return (back @ hidden).view_as(state).float().add_(state)

    @staticmethod
    def backward(saved, gradient):
        context, hidden, mix, back, over_frame, over_band, lag, step = saved.parts
        flat = gradient.flatten(1).bfloat16()
        of_hidden = torch.ops.aten.threshold_backward(back.T @ flat, hidden, 0)
        of_context = (mix.T @ of_hidden).view_as(context).float()
        of_state = of_context[:WIDTH].add_(gradient)
        timely, tonal, pooled = of_state.split(MESSAGE)
        before, after, below, above, others, in_frame, in_band = of_context[WIDTH:-1].split(MESSAGE)
        timely[..., :-lag].add_(before[..., lag:])
        timely[..., lag:].add_(after[..., :-lag])
        tonal[:, :, :-step].add_(below[:, :, step:])
        tonal[:, :, step:].add_(above[:, :, :-step])
        pooled.add_(others.sum(1, keepdim=True) - others, alpha=1 / max(gradient.shape[1] - 1, 1))
        pooled.addcmul_(in_frame.sum(2, keepdim=True), over_frame).addcmul_(in_band.sum(3, keepdim=True), over_band)
        return of_state, (of_hidden @ context.flatten(1).T).float(), (flat @ hidden.T).float(), None, None, None
