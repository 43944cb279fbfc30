"""What is right: cases, semantics, admissible results and the judge."""
