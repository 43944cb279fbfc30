"""Why no form exercises a parameter, at the tested version."""

from scattercheck.contracts.parameters import Parameters

# Many builtins have no docstring, and others have more overloads than theirs shows. So the operator schemas are read
# too, less those without a Python binding: generated ones, and TorchScript's, which take no tensor.
SCHEMAS = """
def native(path):
    owner, _, name = path.rpartition(".")
    is_method, packet, found = owner == "torch.Tensor", getattr(torch.ops.aten, name, None), []
    for overload in (getattr(packet, each) for each in (packet.overloads() if packet else ())):
        arguments = [each for each in overload._schema.arguments if not (is_method and each.name == "self")]
        takes_tensor = any(str(each.type) == "Tensor" for each in overload._schema.arguments)
        has_out = any(each.is_out for each in arguments)
        if not takes_tensor or torch.Tag.generated in overload.tags or (is_method and has_out):
            continue
        words = [each.name + f"={each.default_value!r}" * each.has_default_value() for each in arguments]
        keywords = sum(each.kwarg_only for each in arguments)
        found.append(", ".join([*words[:-keywords], "*", *words[-keywords:]] if keywords else words))
    return found
"""

PARAMETERS = Parameters(
    native=SCHEMAS,
    reasons={
        ("torch.Tensor.put", "input"): "The docstring lists the receiver as a parameter.",
        ("torch.nn.functional.embedding", "padding_idx"): "The oracle has no row that is left out of the gradient.",
        ("torch.nn.functional.embedding", "max_norm"): "The oracle does not rescale rows.",
        ("torch.nn.functional.embedding", "norm_type"): "It only qualifies max_norm.",
        ("torch.nn.functional.embedding", "scale_grad_by_freq"): "The oracle knows only the true derivative.",
        ("torch.segment_reduce", "indices"): "It is not implemented: any value raises.",
        ("torch.segment_reduce", "unsafe"): "It only turns off the check of the lengths.",
        ("torch.take", "out"): "The page does not have it.",
    },
)
