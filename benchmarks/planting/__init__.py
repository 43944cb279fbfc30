"""The parts of generated_faults.py. All but `searchers` run in PyTorch's interpreter, without scattercheck."""
