"""Lets PyTorch differentiate the energy by the positions. Any other gradient is refused when it is
asked for, since taking it for zero would be wrong without a word. Imported only when needed."""

from typing import Any

import torch

from fieldcheck._errors import Unsupported


class _Results(torch.autograd.Function):  # type: ignore[misc]
    """Ties results that are already computed to the positions, and to the other arguments."""

    @staticmethod
    def forward(context: Any, results: dict[str, Any], *arguments: Any) -> tuple[Any, ...]:
        tied = {name: value.detach() for name, value in results.items()}
        context.names, context.others = list(tied), len(arguments) - 1
        context.set_materialize_grads(False)
        context.save_for_backward(tied["forces"])
        return tuple(tied.values())

    @staticmethod
    def backward(context: Any, *gradients: Any) -> tuple[Any, ...]:
        by_energy = None
        for name, gradient in zip(context.names, gradients, strict=True):
            if name == "energy":
                by_energy = gradient
            elif gradient is not None:
                raise Unsupported(f"only the energy has a gradient, so detach {name}")
        # A second derivative comes back here through these forces.
        (forces,) = context.saved_tensors
        by_positions = None if by_energy is None else -by_energy * forces
        return None, by_positions if context.needs_input_grad[1] else None, *[None] * context.others


class _Refusal(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, name: str, argument: Any) -> Any:
        context.argument_name = name
        return argument.detach()

    @staticmethod
    def backward(context: Any, _gradient: Any) -> None:
        name = context.argument_name
        raise Unsupported(f"the energy has a gradient only by the positions, so detach {name}")


def tied(results: dict[str, Any], positions: Any, others: dict[str, Any]) -> dict[str, Any]:
    refusals = [_Refusal.apply(name, argument) for name, argument in others.items()]
    return dict(zip(results, _Results.apply(results, positions, *refusals), strict=True))
