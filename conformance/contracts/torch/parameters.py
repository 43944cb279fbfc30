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
        ("torch.nonzero*", "out"): "It holds coordinates, and `out` is drawn only for results in the dtype of x.",
        ("torch.nn.functional.embedding*", "norm_type"): "The oracle knows only the Euclidean norm.",
        ("torch.nn.functional.embedding_bag", "max_norm"): "It rescales the table as in embedding, which has a form.",
        ("torch.Tensor.put", "input"): "The docstring lists the receiver as a parameter.",
        ("torch.segment_reduce", "indices"): "It is not implemented: any value raises.",
    },
)
